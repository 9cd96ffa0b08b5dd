"""The agents that read the topics. Each is a consumer group of its own, so none waits behind another."""

from enum import StrEnum

from domain.model.messages import Pipeline, Topic


class Agent(StrEnum):
    INTAKE = "intake"
    RECOGNIZER = "recognizer"
    OCR = "ocr"
    STATUS = "status"
    MAPPER = "mapper"
    FOLLOW_UP = "follow-up"

    @property
    def topic(self) -> Topic:
        return _TOPICS[self]


_TOPICS = {
    Agent.INTAKE: Topic.UPLOADS,
    Agent.RECOGNIZER: Topic.REQUESTS,
    Agent.OCR: Topic.REQUESTS,
    Agent.STATUS: Topic.RESULTS,
    Agent.MAPPER: Topic.RESULTS,
    Agent.FOLLOW_UP: Topic.OUTCOMES,
}

PARSERS: dict[Pipeline, Agent] = {"table": Agent.RECOGNIZER, "ocr": Agent.OCR}
