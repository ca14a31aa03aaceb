from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("moderation", "0001_initial")]

    operations = [
        migrations.RunSQL(
            """
            CREATE FUNCTION roost_keep_log() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN
                RAISE restrict_violation USING MESSAGE = 'The moderation log is append-only.';
            END $$;

            CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON moderation_logentry
            FOR EACH STATEMENT EXECUTE FUNCTION roost_keep_log();
            """,
            "DROP FUNCTION roost_keep_log CASCADE;",
        )
    ]
