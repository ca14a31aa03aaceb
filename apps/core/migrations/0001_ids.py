from django.db import migrations


class Migration(migrations.Migration):
    initial = True
    run_before = [("accounts", "0001_initial")]

    operations = [
        migrations.RunSQL(
            """
            CREATE SEQUENCE roost_id_sequence MINVALUE 0 MAXVALUE 4095 CYCLE;

            CREATE FUNCTION roost_next_id() RETURNS bigint LANGUAGE sql VOLATILE AS $$
                SELECT (floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint - 1136073600000) << 12
                    | nextval('roost_id_sequence')
            $$;
            """,
            "DROP FUNCTION roost_next_id; DROP SEQUENCE roost_id_sequence;",
        )
    ]
