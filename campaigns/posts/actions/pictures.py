"""Checking and storing uploaded pictures."""

import io
import warnings

from django.core.files import File
from django.core.files.base import ContentFile
from django.db import DatabaseError
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from campaigns.core.viewers import Viewer
from campaigns.models import Picture
from web.refusals import Refusal

MAX_BYTES = 10 * 1024 * 1024
MAX_PIXELS = 40_000_000
LONGEST_SIDE = 2_000
PORTRAIT_SIDE = 320
# For a cover or a scene's picture, several of which can be on one page: twice the width of the column of text.
BANNER_SIDE = 1_320


def upload_picture(
    viewer: Viewer,
    upload: "File[bytes]",
    field: str = "picture",
    *,
    portrait: bool = False,
    longest_side: int = LONGEST_SIDE,
) -> Picture:
    """Store an upload as WebP. Only the pixels are kept: the file is drawn afresh, without its metadata."""
    viewer.require_play()
    image = decoded(upload, field)
    if portrait:
        image = ImageOps.fit(image, (PORTRAIT_SIDE, PORTRAIT_SIDE), centering=(0.5, 0.3))
    image.thumbnail((longest_side, longest_side))
    image.info.clear()
    content = io.BytesIO()
    image.save(content, "WEBP", quality=85)
    picture = Picture(campaign=viewer.campaign, owner=viewer.user, width=image.width, height=image.height)
    picture.file.save(f"{picture.id}.webp", ContentFile(content.getvalue()), save=False)
    try:
        picture.save()
    except DatabaseError:
        picture.file.delete(save=False)
        raise
    return picture


def decoded(upload: "File[bytes]", field: str) -> Image.Image:
    """The upload as an upright image. One that is too large or is no picture is refused, on the form's `field`."""
    if upload.size > MAX_BYTES:
        raise Refusal(_("A picture can weigh 10 MB at most."), field)
    too_large = Refusal(_("A picture can have 40 million pixels at most."), field)
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(upload, formats=("JPEG", "PNG", "WEBP", "GIF"))
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            return ImageOps.exif_transpose(image).convert("RGBA" if image.has_transparency_data else "RGB")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError) as error:
        raise Refusal(_("That file is not a JPEG, PNG, WebP or GIF picture, or it is damaged."), field) from error
