"""Recognising what survey tools export: a row for each respondent, a column for each question."""

import re
from collections.abc import Collection

from quantmap.norms.judgements import is_value
from quantmap.sheets.sheet import HEADER_WITHIN, Row, Sheet

# Headings of Qualtrics, Google's and Microsoft's forms, SurveyMonkey, LimeSurvey and Prolific.
_RESPONSE = re.compile(
    r"(response|record|submission|prolific)p?id|timestamp|(start|end|recorded|submit)date"
    r"|(start|completion)time|datesubmitted"
    r"|(participant|respondent|rater|annotator|worker)(id|no|number|code)?|subj(ect)?(id|no|number)|pid"
)


def is_about_response(heading: str) -> bool:
    """Whether a column says who answered, or when."""
    return _RESPONSE.fullmatch(re.sub("[^a-z]", "", heading.lower())) is not None


def check_not_a_survey(sheet: Sheet, concept: Collection[str]) -> None:
    """Refuse it, as nothing says which part of a question is the concept and which the feature."""
    for number, header in enumerate(sheet.rows(slice(HEADER_WITHIN))):
        if any(map(is_value, header.cells)) or not set(header.names).isdisjoint(concept):
            return
        body = sheet.rows(slice(number + 1, None))
        if len(header.cells) > 1 and (heading := _sign_of_respondents(header, body)):
            raise sheet.error(
                header,
                f"this looks like a survey export, with a row for each respondent ({heading}) and "
                "a column for each question. Reshape it to a row for each answer, with columns "
                "named concept, feature and rating. If its rows are concepts, head their column "
                "concept",
            )


def _sign_of_respondents(header: Row, body: Sheet) -> str | None:
    """The heading of a column that has another respondent or time in nearly every row."""
    for column, heading in enumerate(header.cells):
        is_named = is_about_response(heading)
        if not (len(body) and (is_named or not column)):
            continue
        distinct = body.counts(column).keys() - {""}
        if len(distinct) > 0.9 * (len(body) - 1) and len(distinct) >= min(2, len(body)):
            # Under any heading, in any language, dates and codes such as `S01` name no concepts.
            is_coded = all(re.match(r"\d{1,4}[-/.]\d\d?[-/.]\d|[PpSs]_?\d+$", t) for t in distinct)
            is_numbered = all(map(str.isdecimal, distinct)) and heading.lower() in ("id", "subject")
            is_numbered &= is_value(body.row(0).cell(1))  # and names no concept beside the number
            if is_named or (heading and (is_coded or is_numbered)):
                return heading
    return None
