"""Small books to read, and what was read of them."""

PROSE = "She woke early, and went out."


def words_of(book):
    return " ".join(token for spans in book.documents[0] for token in book.tokens(spans))


def titles_of(book):
    return [chapter.title for chapter in book.chapters]


def with_prose(*headings):
    return "".join(f"{heading}\n\n{PROSE}\n\n" for heading in headings)


def story_of(book):
    return " ".join(book.text[start:end] for start, end in book.paragraphs if book.is_story(start))
