"""The one wrapper that every act runs in, the acts that every case shares, and their pages."""
