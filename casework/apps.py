from django.apps import AppConfig

from casework.discovery import autodiscover


class CaseworkConfig(AppConfig):
    name = "casework"

    def ready(self) -> None:
        from casework.cases.acts.public_text import duty_to_check_public_text, keep_what_was_hidden_hidden
        from casework.cases.conflicts_of_interest import lift_struck_conflicts
        from casework.cases.hooks import EVERY_KIND
        from casework.documents.upgrades import follow_earlier_seals
        from casework.ledger.acts import refunds_due, refuse_if_refunds_uncovered
        from casework.letters.upgrades import find_what_waiting_mail_tells

        autodiscover(self.name)
        EVERY_KIND.followers += [keep_what_was_hidden_hidden]
        EVERY_KIND.deadlines += [refunds_due, duty_to_check_public_text]
        EVERY_KIND.after_striking += [refuse_if_refunds_uncovered, lift_struck_conflicts]
        EVERY_KIND.upgrades += [follow_earlier_seals, find_what_waiting_mail_tells]
