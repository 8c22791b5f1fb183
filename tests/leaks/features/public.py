from accounts.models.sign_up import SignUpLink
from campaigns.models import Post
from campaigns.posts.actions.pictures import upload_picture
from campaigns.public.actions import recruiting
from campaigns.public.actions.reports import report_post
from tests.cast import picture_file
from tests.factories import UserFactory


def plant(world):
    campaign, marker = world.campaign, world.marker
    told = world.say(None, marker("in-the-open", "ana", "luis", "spectator", "visitor"))
    # A visitor has no account, and must not be taken for the author of what a deleted account wrote.
    orphan = world.say(world.ana, f"Psst. [private]{marker('orphaned')} [[1d6 {marker('orphaned-roll')}]][/private]")
    Post.objects.filter(id=orphan.id).update(author=None)
    orphan.rolls.update(author=None)

    recruiting.set_listing(world.gm, "Millers wanted.", 2)
    application = recruiting.apply(UserFactory(username="applicant"), campaign, marker("application"))
    recruiting.apply(world.users["outsider"], campaign, marker("own-application", "outsider"))
    report = report_post(world.users["luis"], world.viewer("luis"), told, marker("report", gm=False))
    report.pictures.add(picture := upload_picture(world.gm, picture_file()))
    link = SignUpLink.objects.create()
    world.secret(link.token, gm=False)

    world.cover("manifest find-a-game delete-account site-reports set-sign-up new-sign-up-link")
    world.cover("find-a-game", query="?read")
    world.cover("listing openness", campaign)
    world.cover("application", campaign, application)
    world.cover("withdraw-application", application)
    world.cover("site-account suspend-account reinstate-account", world.users["ana"])
    world.cover("sign-up-link", link.token)
    world.cover("revoke-sign-up-link", link)
    world.cover("settle-report", report)
    world.cover("reported-picture", report, picture)
    for post in (orphan, *Post.objects.filter(scene__campaign=campaign).order_by("position")[:9]):
        world.cover("report-post", post)
