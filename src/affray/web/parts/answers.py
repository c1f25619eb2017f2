"""What the rules ask in the middle of an action, and standing answers."""

from affray.play.answers import Answer, LeaveAnswer, TakeBackAnswer, questions_for
from affray.play.fight import FightInPlay
from affray.play.settings import AUTO
from affray.play.views import SeatView
from affray.referee.questions import Question
from affray.web.controls import sentence
from affray.web.live import Node, node
from affray.web.parts.log import log_lines
from affray.web.parts.turn import gives
from affray.web.tab import Tab


def question_title(question: Question, own: str | None = None) -> str:
    whose = "Your" if question.who == own else f"{question.who}'s"
    return f"{whose} choice: {question.why}"


def question_nodes(tab: Tab, fight: FightInPlay, shown: SeatView, question: Question) -> list[Node]:
    """With the last line of the log, which is what it is about."""

    def choice(number: int, answer: str) -> Node:
        keys = str(number) if number < 10 else None
        once = node(
            "button.option",
            node("span.label", keys and node("kbd", keys, aria_hidden="true"), sentence(answer)),
            answer == question.usual and node("span.chances", "the usual"),
            key=f"answer {answer}",
            does=gives(tab, fight, Answer(answer), shown),
            data_keys=keys,
            data_option=answer,
        )
        always = node(
            "button.button.quiet",
            "Always",
            key=f"always {answer}",
            does=gives(tab, fight, Answer(answer, always=True), shown),
            aria_label=f"Always: {answer}",
            title="Now, and from now on without being asked",
        )
        return node(".answer", once, always)

    so_far = [line for line in shown.view.log if not line.undone][-1:]
    return [
        node(".so-far", log_lines(so_far)),
        node(".answers", (choice(number, answer) for number, answer in enumerate(question.answers, 1))),
    ]


def standing_rows(tab: Tab, fight: FightInPlay, shown: SeatView) -> list[Node]:
    return [
        node(
            ".row.given",
            node("span.grow", str(standing)),
            node(
                "button.button.quiet",
                "Take back",
                key=f"take back {standing}",
                does=gives(tab, fight, TakeBackAnswer(standing.who, standing.why)),
                aria_label=f"Take back {standing}",
            ),
        )
        for standing in shown.standing
    ]


def standing_choices(tab: Tab, fight: FightInPlay, name: str) -> list[Node]:
    """Each answer that could be left, for what the fighter is likely to be asked."""

    def choice(why: str, answer: str) -> Node:
        return node(
            "button.button",
            "The usual" if answer == AUTO else sentence(answer),
            key=f"leave {name} {why} {answer}",
            does=gives(tab, fight, LeaveAnswer(name, answer, why)),
            aria_label=f"Always for {why}: {answer}",
        )

    return [
        node(".row", node("span.note", f"For {why}, always:"), (choice(why, one) for one in [*answers, AUTO]))
        for why, answers in questions_for(fight, tab.seat, name).items()
    ]
