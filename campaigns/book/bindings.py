from campaigns.book.epub import MEDIA_TYPE, write_epub
from campaigns.book.printable import write_printable

# By file extension: what writes the book, and its content type.
BINDINGS = {"epub": (write_epub, MEDIA_TYPE), "html": (write_printable, "text/html; charset=utf-8")}
