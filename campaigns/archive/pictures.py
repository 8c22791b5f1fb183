import io

from django.core.files.base import ContentFile

from accounts.refusals import Refusal
from campaigns.actions import pictures
from campaigns.archive.format import picture_entry
from campaigns.archive.unpacking import Unpacked, damaged
from campaigns.models import Picture


def redraw(picture: Picture, source: Unpacked, old_id: str) -> None:
    """Only the pixels are kept, as with any upload. It stores the file, and leaves the row unsaved."""
    name = picture_entry(old_id)
    try:
        image = pictures.decoded(ContentFile(source.whole(name, pictures.MAX_BYTES)), "picture")
    except Refusal as refusal:
        raise damaged(name, str(refusal)) if "picture" in refusal.reasons else refusal from None
    image.thumbnail((pictures.LONGEST_SIDE, pictures.LONGEST_SIDE))
    image.info.clear()
    content = io.BytesIO()
    image.save(content, "WEBP", quality=90)
    picture.width, picture.height = image.size
    picture.file.name = picture.file.storage.save(f"pictures/{picture.id}.webp", ContentFile(content.getvalue()))
