"""What an interrupt asks, and which answers it takes. Each shape of payload has a file."""

from inspector.model.interrupts.answers import check_answer, describe_answer, question, shape_of

__all__ = ["check_answer", "describe_answer", "question", "shape_of"]
