"""Plan data as questions that people answer. The guided forms and the workbook are both made from these."""
