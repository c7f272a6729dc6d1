"""All that the page, the workbook and the terminal tell of one set of records."""

from asqp.report.figures import Priority, ranking
from asqp.report.impact import ENOUGH_RATINGS, VERDICTS, penalties
from asqp.report.phrases import Phrases
from asqp.report.reviews import Reviews
from asqp.report.summary import PRAISE, Summary
from asqp.report.words import Words


class Findings:
    def __init__(self, summary: Summary, language: str) -> None:
        self.left_out, self.words = summary.left_out, Words(language)
        self.reviews = Reviews(summary)
        self.topics = [self.words.topic(topic) for topic in self.reviews.topics]
        self.total, self.penalties = self.reviews.total(), penalties(self.reviews)
        self.phrases = Phrases(self.reviews, language)

    def priorities(self) -> list[Priority]:
        return ranking(self.reviews.topics, self.total, self.penalties.get(None))

    def strengths(self) -> list[int]:
        """The praised topics, the commonest first."""
        counts = self.total.saying[:, PRAISE]
        topics = [i for i, name in enumerate(self.reviews.topics) if name not in VERDICTS]
        return sorted(filter(counts.__getitem__, topics), key=lambda topic: -counts[topic])

    def basis(self) -> str:
        """What the priorities are ranked by, and why."""
        if self.penalties:
            return self.words["by_cost"]
        rated = self.total.rated
        why = "alike" if rated >= ENOUGH_RATINGS else "few" if rated else "unrated"
        return self.words[f"by_share_{why}"].format(enough=ENOUGH_RATINGS)

    def notes(self) -> list[str]:
        """How to read the figures, and what they leave out."""
        words, notes = self.words, [self.words["note_counts"]]
        if self.penalties:
            notes.append(words["note_cost"])
        if len(self.reviews.scales) > 1:
            notes.append(words["note_scales"].format(scale=words.number(self.reviews.scale)))
        if rows := [
            f"{words.number(count)} {words.counted(f'is_{why}', count)}"
            for why, count in self.left_out.most_common()
        ]:
            notes.append(words["note_left_out"].format(rows=", ".join(rows)))
        return notes


def findings_of(summary: Summary, language: str) -> Findings:
    if language not in summary.findings:
        summary.findings[language] = Findings(summary, language)
    return summary.findings[language]
