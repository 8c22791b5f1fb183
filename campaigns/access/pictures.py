from accounts.extensions import public_parts
from campaigns import extensions
from campaigns.access.personas import knows
from campaigns.access.posts import open_secrets, visible_posts
from campaigns.access.viewers import Viewer
from campaigns.models import Picture, Post


def sees_picture(viewer: Viewer, picture: Picture) -> bool:
    """A picture is as secret as the text around it."""
    if picture.campaign_id != viewer.campaign.id:
        return False
    if viewer.is_gm or (picture.owner_id == viewer.user.id and not viewer.borrowed):
        return True
    posts = visible_posts(viewer)
    further = (grounds for grounds in extensions.picture_grounds if viewer.is_member or grounds in public_parts)
    portrayed = [persona for persona in viewer.all_personas.values() if persona.portrait_id == picture.id]
    return (
        any(knows(viewer, persona) or posts.filter(persona=persona).exists() for persona in portrayed)
        or any(_shows(viewer, post, picture) for post in posts.filter(pictures=picture))
        or any(grounds(viewer, picture) for grounds in further)
    )


def _shows(viewer: Viewer, post: Post, picture: Picture) -> bool:
    document = post.document
    secrets = open_secrets(viewer, post, document)
    return any(picture.id in segment.text for segment in document.walk(lambda secret: secret.number in secrets))
