import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0013_clocks"),
    ]

    operations = [
        migrations.AddField(
            model_name="letter",
            name="about",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="letter",
            name="batch",
            field=models.CharField(blank=True, db_default="", default="", max_length=24),
        ),
        migrations.AddField(
            model_name="letter",
            name="only_pings",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="membership",
            name="digest_hour",
            field=models.PositiveSmallIntegerField(
                blank=True, null=True, validators=[django.core.validators.MaxValueValidator(23)]
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="digest_zone",
            field=models.CharField(blank=True, default="", max_length=64),
        ),
        migrations.AddField(
            model_name="notice",
            name="emailed",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="notice",
            name="entry",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.feedentry",
            ),
        ),
        migrations.AddField(
            model_name="notice",
            name="scene",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.scene",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="discord_id",
            field=models.CharField(
                blank=True,
                default="",
                max_length=20,
                validators=[
                    django.core.validators.RegexValidator(
                        "^[0-9]{17,20}\\Z",
                        "That is not an ID, which is a number of 17 to 20 digits.",
                    )
                ],
                verbose_name="Discord user ID",
            ),
        ),
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("turn", "Your turn"),
                    ("test", "A test called for"),
                    ("choice", "A choice waiting"),
                    ("deadline", "A deadline near or past"),
                    ("whisper", "A whisper to you"),
                    ("mention", "Your @name in a post"),
                    ("post", "New posts in a scene you follow"),
                    ("reveal", "A page or secret revealed"),
                    ("returned", "A sheet sent back"),
                    ("sheet", "A sheet to approve"),
                    ("prompt", "A question for the GM"),
                    ("clock", "A clock is full"),
                    ("scheme", "News of a scheme"),
                    ("stopped", "Something has stopped"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Following",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("follows", models.BooleanField()),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="followings",
                        to="campaigns.membership",
                    ),
                ),
                (
                    "scene",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="followings",
                        to="campaigns.scene",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("member", "scene"), name="one_following")
                ],
            },
        ),
    ]
