"""The searches. They return data, and know nothing about pictures."""
