"""Which posts hold some words, for one reader."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from campaigns.core.access.posts import owned_by
from campaigns.core.viewers import Viewer
from campaigns.models import Post
from campaigns.models.passages import Passage
from campaigns.search.databases import lookups, without_jit
from campaigns.search.index import admits
from campaigns.search.words import Term


def matching_posts(viewer: Viewer, posts: QuerySet[Post], terms: Sequence[Term], before: str, limit: int) -> list[Post]:
    """Those of `posts` (from `visible_posts`) that hold every term where the viewer can read it.

    They come newest first: a ranking by relevance would be swayed by how often secrets use a word.
    """
    readable = Passage.objects.filter(_readable_passages(viewer))
    passages = readable.filter(Exists(posts.filter(id=OuterRef("post"))))
    conditions = lookups(terms)
    # `posts` are of one campaign already. Naming it makes the database walk that campaign's passages.
    if not (conditions and conditions[0].leads):
        passages = passages.filter(campaign=viewer.campaign)
    # Each term after the first may be in another passage of the same post.
    in_same_post = [Exists(readable.filter(condition, post=OuterRef("post"))) for condition in conditions[1:]]
    passages = passages.filter(*conditions[:1], *in_same_post)
    if before and (position := posts.filter(id=before).values_list("position", flat=True).first()):
        passages = passages.filter(position__lt=position)
    newest = passages.order_by("-position").values_list("position", "post").distinct()[:limit]
    with without_jit():
        found = Post.objects.filter(id__in=[post_id for _position, post_id in newest])
    return list(found.select_related("author", "scene").defer("body", "notes").order_by("-position"))


def _readable_passages(viewer: Viewer) -> Q:
    if viewer.is_gm:
        return Q()
    secrets = Passage.objects.filter(~Q(audience=""), campaign=viewer.campaign)
    audiences = [a for a in secrets.values_list("audience", flat=True).distinct() if admits(a, viewer.persona_ids)]
    return Q(audience__in=["", *audiences]) | owned_by(viewer.user.id, viewer.persona_ids, "post__")
