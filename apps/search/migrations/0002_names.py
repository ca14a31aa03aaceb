from django.db import migrations

# An index on an expression stays right however an account is made or renamed. That takes a fold
# written in SQL, which names and queries both pass through.
#
# Words end at ASCII and CJK punctuation, symbols and emoji, so they hold no quote or backslash.
# They are cut at 64 characters, as a longer one might not fit the index.
FUNCTIONS = r"""
CREATE FUNCTION roost_name_words(name text) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN string_to_array(
    btrim(regexp_replace(
        regexp_replace(
            replace(replace(replace(
                translate(
                    regexp_replace(
                        lower(normalize(name, NFKD)), '[\u0300-\u036f\u00ad\u200c\u200d]', '', 'g'
                    ),
                    'øłđħŧıς', 'oldhtiσ'
                ),
                'æ', 'ae'), 'œ', 'oe'), 'ß', 'ss'
            ),
            '[\u0001-\u002f\u003a-\u0040\u005b-\u0060\u007b-\u00bf\u2000-\u2bff\u3000-\u3003\u3008-\u3020\u30fb\ufe0f\U0001f000-\U0001faff]+',
            ' ', 'g'
        ),
        '([^ ]{64})[^ ]+', '\1', 'g'
    )),
    ' '
);

CREATE FUNCTION roost_name_terms(handle text, name text) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN array_to_tsvector(roost_name_words(handle || ' ' || name) || lower(handle COLLATE "C"));

CREATE FUNCTION roost_name_query(name text, handle text) RETURNS tsquery LANGUAGE sql STABLE
RETURN NULLIF(concat_ws(
    ' | ',
    '''' || NULLIF(array_to_string(roost_name_words(name), ''':* & '''), '') || ''':*',
    '''' || NULLIF(handle, '') || ''':*'
), '')::tsquery;
"""

# The order of people: by followers, then by age, as one number of 50 bits that can be a cursor.
FAME = """
CREATE FUNCTION roost_fame(followers integer, id integer) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (LEAST(followers, 524287)::bigint << 31) + (2147483647 - id);

CREATE INDEX search_fame ON accounts_user (roost_fame(follower_count, id));
"""


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial"), ("search", "0001_initial")]

    operations = [
        migrations.RunSQL(
            [FUNCTIONS], "DROP FUNCTION roost_name_query, roost_name_terms, roost_name_words"
        ),
        migrations.RunSQL(
            """
            CREATE INDEX search_names ON accounts_user
            USING gin (roost_name_terms(username, display_name)) WITH (gin_pending_list_limit = 64)
            """,
            "DROP INDEX search_names",
        ),
        migrations.RunSQL([FAME], "DROP FUNCTION roost_fame CASCADE"),
    ]
