CREATE TABLE accounts (
    player bigint NOT NULL,
    password_hash text NOT NULL COLLATE pg_catalog."C",
    created bigint NOT NULL,
    approved bigint NOT NULL,
    vetted bigint DEFAULT 0 NOT NULL,
    moderator bigint DEFAULT 0 NOT NULL,
    hidden bigint DEFAULT 0 NOT NULL,
    settings text DEFAULT '{}'::text NOT NULL COLLATE pg_catalog."C",
    code_hash text COLLATE pg_catalog."C",
    code_expires bigint DEFAULT 0 NOT NULL,
    failures bigint DEFAULT 0 NOT NULL,
    locked_until bigint DEFAULT 0 NOT NULL
);
CREATE TABLE bests (
    player bigint NOT NULL,
    map bigint NOT NULL,
    board bigint NOT NULL,
    run bigint NOT NULL,
    time_ms bigint NOT NULL,
    date bigint NOT NULL,
    completions bigint NOT NULL
);
CREATE TABLE clients (
    id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    token_hash text COLLATE pg_catalog."C",
    created bigint NOT NULL,
    presence text COLLATE pg_catalog."C",
    seen bigint DEFAULT 0 NOT NULL
);
ALTER TABLE clients ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clients_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE players (
    id bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    likeness text NOT NULL COLLATE pg_catalog."C",
    merged_into bigint,
    banned text COLLATE pg_catalog."C",
    places text NOT NULL COLLATE pg_catalog."C",
    maps bigint DEFAULT 0 NOT NULL,
    points bigint DEFAULT 0 NOT NULL,
    score bigint DEFAULT 0 NOT NULL
);
CREATE TABLE runs (
    id bigint NOT NULL,
    uuid text NOT NULL COLLATE pg_catalog."C",
    player bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    map bigint NOT NULL,
    version bigint,
    board bigint NOT NULL,
    server bigint NOT NULL,
    time_ms bigint NOT NULL,
    command_ms bigint,
    wall_ms bigint NOT NULL,
    clock text NOT NULL COLLATE pg_catalog."C",
    date bigint NOT NULL,
    splits text NOT NULL COLLATE pg_catalog."C",
    completions bigint NOT NULL,
    unranked text COLLATE pg_catalog."C",
    held bigint NOT NULL,
    removed_by text COLLATE pg_catalog."C",
    record bigint DEFAULT 0 NOT NULL,
    replay text DEFAULT 'none'::text NOT NULL COLLATE pg_catalog."C",
    verdict text COLLATE pg_catalog."C"
);
CREATE VIEW counted_runs AS
 SELECT runs.id,
    runs.uuid,
    runs.player,
    runs.name,
    runs.map,
    runs.version,
    runs.board,
    runs.server,
    runs.time_ms,
    runs.command_ms,
    runs.wall_ms,
    runs.clock,
    runs.date,
    runs.splits,
    runs.completions,
    runs.unranked,
    runs.held,
    runs.removed_by,
    runs.record,
    runs.replay,
    runs.verdict
   FROM runs
  WHERE ((runs.unranked IS NULL) AND (runs.held = 0) AND (runs.removed_by IS NULL) AND (NOT (runs.player IN ( SELECT players.id
           FROM players
          WHERE (players.banned IS NOT NULL)))));
CREATE TABLE counters (
    name text NOT NULL COLLATE pg_catalog."C",
    value bigint NOT NULL
);
CREATE TABLE events (
    id bigint NOT NULL,
    date bigint NOT NULL,
    body text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE filtered_words (
    word text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE flags (
    run bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    detail text NOT NULL COLLATE pg_catalog."C",
    dismissed bigint DEFAULT 0 NOT NULL
);
CREATE TABLE logins (
    token_hash text NOT NULL COLLATE pg_catalog."C",
    player bigint NOT NULL,
    server bigint NOT NULL,
    used bigint NOT NULL
);
CREATE TABLE maps (
    id bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    canonical bigint,
    revision bigint DEFAULT 0 NOT NULL
);
ALTER TABLE maps ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME maps_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE migrations (
    number bigint NOT NULL
);
CREATE TABLE moderation_log (
    id bigint NOT NULL,
    date bigint NOT NULL,
    moderator text NOT NULL COLLATE pg_catalog."C",
    outcome text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE moderation_log ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME moderation_log_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE overrides (
    map bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    hash text COLLATE pg_catalog."C",
    data bytea
);
ALTER TABLE players ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME players_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE replays (
    run bigint NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE runs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE verifications (
    run bigint NOT NULL,
    verifier bigint,
    leased_until bigint DEFAULT 0 NOT NULL,
    attempts bigint DEFAULT 0 NOT NULL
);
CREATE TABLE versions (
    id bigint NOT NULL,
    map bigint NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL COLLATE pg_catalog."C",
    first_seen bigint NOT NULL
);
ALTER TABLE versions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME versions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO accounts VALUES (2, '$argon2id$v=19$m=19456,t=2,p=1$X/i5AuU2nouqs0OsDXobhw$peehNiOxPBP+R8T0gL9vANze8W2XvEeEMuPrdYLg7/8', 1798578023057, 0, 0, 0, 0, '{}', NULL, 0, 0, 0);
INSERT INTO accounts VALUES (1, '$argon2id$v=19$m=19456,t=2,p=1$b8GD5HZ3cO9V9DuI+Rln7A$/YlASi3xj0gJJSnx7JFi1U+3w24nz6em4Ffmc81vpSo', 1798578021743, 1, 1, 1, 1, '{"gchat":"off"}', NULL, 0, 0, 0);
INSERT INTO bests VALUES (2, 2, 0, 1, 2900, 1100000000000, 1);
INSERT INTO bests VALUES (4, 2, 0, 5, 2984, 1798578014006, 1);
INSERT INTO bests VALUES (1, 2, 0, 2, 2984, 1798578013624, 2);
INSERT INTO bests VALUES (3, 2, 0, 7, 3112, 1798578015842, 2);
INSERT INTO bests VALUES (1, 3, 0, 8, 2984, 1798578017304, 2);
INSERT INTO clients OVERRIDING SYSTEM VALUE VALUES (2, 'checker', 'verifier', 'e9dace3b5ac764145b605b1206c05804', 1798578021121, NULL, 0);
INSERT INTO clients OVERRIDING SYSTEM VALUE VALUES (3, 'desk', 'moderator', '9879399a983d3f873b628c49de972c13', 1798578021121, NULL, 0);
INSERT INTO clients OVERRIDING SYSTEM VALUE VALUES (1, 'east', 'server', 'e0358a231c9111daebc05f8d30535b0e', 1798578021114, '{"name":"east","title":"noname","address":"jump.example.org:27910","map":"lane","players":[]}', 1798578023182);
INSERT INTO counters VALUES ('overrides_revision', 1);
INSERT INTO counters VALUES ('runs', 9);
INSERT INTO events OVERRIDING SYSTEM VALUE VALUES (1, 1798578022362, '{"kind":"chat","server":"east","player":"Ann","text":"good evening"}');
INSERT INTO events OVERRIDING SYSTEM VALUE VALUES (2, 1798578023118, '{"kind":"record","run":"d706f3ba-3cd4-4735-8ea6-8dd46e10ca91","server":"east","map":"hall","player":"Ann","time_ms":2984,"previous_ms":null}');
INSERT INTO filtered_words VALUES ('darn');
INSERT INTO flags VALUES (3, 'stall', 'nothing arrived for 1.200 s before command 90', 0);
INSERT INTO flags VALUES (3, 'mismatch', 'mismatch at command 7, 0.500 units off: the path differs', 0);
INSERT INTO logins VALUES ('eadf49beac0620074718419b5cf0ee8d', 1, 1, 1798578023276);
INSERT INTO maps OVERRIDING SYSTEM VALUE VALUES (1, 'moon', 'moon', NULL, 0);
INSERT INTO maps OVERRIDING SYSTEM VALUE VALUES (3, 'hall', 'hall', 2, 1);
INSERT INTO maps OVERRIDING SYSTEM VALUE VALUES (2, 'lane', 'lane', 1, 11);
INSERT INTO migrations VALUES (1);
INSERT INTO moderation_log OVERRIDING SYSTEM VALUE VALUES (1, 1798578023471, 'desk', 'Filtering "darn"');
INSERT INTO moderation_log OVERRIDING SYSTEM VALUE VALUES (2, 1798578023483, 'desk', '"Ann" is now a moderator');
INSERT INTO overrides VALUES (1, '"cfg"', '1dbb180cefcc91d72cbf4a9db5d1684e', '\x67726176697479203133300a');
INSERT INTO overrides VALUES (1, '"add"', NULL, NULL);
INSERT INTO overrides VALUES (1, '"rem"', NULL, NULL);
INSERT INTO overrides VALUES (1, '"ent"', NULL, NULL);
INSERT INTO players OVERRIDING SYSTEM VALUE VALUES (2, 'old', 'Old', 'old', NULL, NULL, '[1,0,0,0,0,0,0,0,0,0,0,0,0,0,0]', 1, 25, 0);
INSERT INTO players OVERRIDING SYSTEM VALUE VALUES (3, 'bob', 'Bob', 'bob', NULL, NULL, '[0,0,0,1,0,0,0,0,0,0,0,0,0,0,0]', 1, 13, 0);
INSERT INTO players OVERRIDING SYSTEM VALUE VALUES (4, 'Ãù "%''', 'Ãù "%''', 'cy "%''', NULL, NULL, '[0,0,1,0,0,0,0,0,0,0,0,0,0,0,0]', 1, 16, 0);
INSERT INTO players OVERRIDING SYSTEM VALUE VALUES (1, 'ann', 'Ann', 'ann', NULL, NULL, '[1,1,0,0,0,0,0,0,0,0,0,0,0,0,0]', 2, 45, 0);
INSERT INTO replays VALUES (1, '\x51324a520100012f10e3259334f5af81eba1a553cd2a308b0b034f6c64046c616e65000100d416d416030080e0dfd183400000011d0000058b011e680c9602984e25b70c28278cd853287ab6882c7739e9ef7f2eb4038898f19348904a7f90e9ab71f397701c1a104eb5a6721d0b6516de5506f916f3ee471dde3fc3dc9a21bf7dbf07e2519064284fd59a9045a42feb53379996e5a38aee495e18b5fc20a2f909216c4dba4e52c202613ee7fb43b9860c48891e950506ee7a64bc33a12a328b6969c4fa900600e2a8539c859b7441');
INSERT INTO replays VALUES (2, '\x51324a52010001ae0110c57b6c8cc9064f7f97d555973d0f8b9d03416e6e046c616e650101015a948258d8c249fb415a8621939e1270fbdb11025e8130ed07278e4700dca362af1349b9f5f9a1a6a0404dea36dcc949af1349b9f5f9a1a6a0404dea36dcc9490101a817a817a8170000f096d4b9d868004b01c003e004010f302e312e302b373664393061373130011d382e3230207838365f3634204a616e2020382032303233204c696e757800220000000000000000022d0000b004010097010000b0040000000000c00c00000016970180a094a58d1d000000000102000000005aa7a67b032c001000001000be0447fffff6e8adc7e9ca3eeb7a24960000000000000000000000000000000000000000000004132d4520000221fe40daf2f1d692514189a36e600535be04ee18e4226affb26eea723e68209fb5b1a7d852ce7cc09e823251aa56719d2cb8449462af280b7a34e44095be610f6ba8dfaea90606000400007d0062d2abb9a2849277');
INSERT INTO replays VALUES (3, '\x51324a52010001af01102c735605da6640ca95482b70cdcaf39e03426f62046c616e650101015a948258d8c249fb415a8621939e1270fbdb11025e8130ed07278e4700dca362af1349b9f5f9a1a6a0404dea36dcc949af1349b9f5f9a1a6a0404dea36dcc9490101b019b019b0190000a699d4b9d86800bc0101d204e80b010f302e312e302b373664393061373130011d382e3230207838365f3634204a616e2020382032303233204c696e757800220000000000000000022e0000b004019003c401000082030000000400c00c00000016c40180a094a58d1d010000360102000000005aa7a67b0330001000001000fe0447ffffff480a2f5973eefbbad9b6d9ecd080b7fe0000000000000000000000000000000000000000041333452000021bafed6681483c2204b9f4c4bbd60540fe047df9435ac002ffffdfdf4b82c4478c1bf58af94ff82f51f70892e5191448a903e2ae88c4b34182f2c6e3af4fcb15beaa5a6ba22c5b36a1286fa5875ef2930606000400007d00a085c07e3d09be8d');
INSERT INTO replays VALUES (5, '\x51324a52010001b4011056822d8301fc4a9dbacf98926705615408c383c3b920222527046c616e650101015a948258d8c249fb415a8621939e1270fbdb11025e8130ed07278e4700dca362af1349b9f5f9a1a6a0404dea36dcc949af1349b9f5f9a1a6a0404dea36dcc9490101a817a817a8170000ec9cd4b9d868009601018b04b809010f302e312e302b373664393061373130011d382e3230207838365f3634204a616e2020382032303233204c696e757800220000000000000000022f0000b00401e044a302000082030000000400c00c00000017a30280a094a58d1d020000a4090102000000005aa7a67b0331001000001000890547fffffe9a5e29e2a04c37968c38b7000000000000000000000000000000000000000000000000000004143345200002141dd0586eee45445b6543ac5fadfe053089057df9435ac002ffff9d4acaed6f922b738149332fa851c236c22a074a6d26c76a94f5a79a68de90ed1ff37578a5a30606000400007d00f1bc54e1d6b032be');
INSERT INTO replays VALUES (4, '\x51324a52010001ae01102167cb330d06419f8d6798c09197fd6b03426f62046c616e650101015a948258d8c249fb415a8621939e1270fbdb11025e8130ed07278e4700dca362af1349b9f5f9a1a6a0404dea36dcc949af1349b9f5f9a1a6a0404dea36dcc9490101881e881e881e0000a89bd4b9d868006401c504a806010f302e312e302b373664393061373130011d382e3230207838365f3634204a616e2020382032303233204c696e757800220000000000000000022d0000b0040100f7010000b0040000000000c00c00000016f70180a094a58d1d010000000102000000005aa7a67b032d001000001000cb0447fffffbb8816f63f4be462f28d789a047ad0000000000000000000000000000000000000004132f45a00002176f4dc87db2f50b6d8b3e78961e053acb04ee18e4226affb26eea723e6820d1b96224e4480fe1123850b6cac6d43444a9d0b046a188fb0f8878c22492ca9685d00b49993ae504c0e9460606000400007d00f58a41fc5cb1813d');
INSERT INTO replays VALUES (7, '\x51324a52010001ad0110b2a5ab78d32e4bf5a2894671f230bcf203426f62046c616e650101015a948258d8c249fb415a8621939e1270fbdb11025e8130ed07278e4700dca362af1349b9f5f9a1a6a0404dea36dcc949af1349b9f5f9a1a6a0404dea36dcc9490101a818a818a8180000c4b9d4b9d868000001850308010f302e312e302b373664393061373130011d382e3230207838365f3634204a616e2020382032303233204c696e757800220000000000000000022d0000b004010091030000b0040000000000c00c00000016910380a094a58d1d010000000102000000005aa7a67b0329001000001000830447f003fdf59abfd8fffffe1a797200000000000000000000000000000000000000041b49a00002088e7021766f58a142d48d0d5d79f0337ed43e280883bf05368304a1ce820d0b2a4b7335a59f764c90c437e563798a25a9e4988793afd3b0b7dc519fb2b913498798ede10cab855ec7197d9d3da4ec0606000400007d00fd617dea73c60f2c');
INSERT INTO replays VALUES (8, '\x51324a52010001ae0110d706f3ba3cd447358ea68dd46e10ca9103416e6e0468616c6c0101015a948258d8c249fb415a8621939e1270fbdb11025e8130ed07278e4700dca362af1349b9f5f9a1a6a0404dea36dcc949af1349b9f5f9a1a6a0404dea36dcc9490101a817a817a8170000b0d0d4b9d868005701cc03c005010f302e312e302b373664393061373130011d382e3230207838365f3634204a616e2020382032303233204c696e757800220000000000000000824328b52ffd2050d50100d4020000b0040100020000b00400c00c0000003a0280ca9bcef71e0001020d0021807041000101000001025aa7a67b040020d0991c0b5a58800e03290010000010008d0447fffff9d0f799c8074681e8fc2d0000000000000000000000000000000000000004122a45a00001fc7aa2311087aeba91eddc64c305358d04ee18e4226affb26eea723e6820c2232eb72b92f4bda76caa3c2a5d1f37e422c403c00b4df5001b091356d3e2a2960f501352260606000400007d00ffb929aeb70e100d');
INSERT INTO replays VALUES (9, '\x51324a52010001ae0110de6b58855fdc40bab5c1c6c59f6f899103416e6e0468616c6c0101015a948258d8c249fb415a8621939e1270fbdb11025e8130ed07278e4700dca362af1349b9f5f9a1a6a0404dea36dcc949af1349b9f5f9a1a6a0404dea36dcc9490101f81af81af81a000098d3d4b9d8680064019304a806010f302e312e302b373664393061373130011d382e3230207838365f3634204a616e2020382032303233204c696e757800220000000000000000022b0000b00401002c0000b0040000000000c00c000000152c80ca9bcef71e000000000102000000005aa7a67b0332001000001000910547fffffbb8816f63f4be462f260ca276263b03b40000000000000000000000000000000000000000000004143445a00001fb7fe9a2fcb7167bd5acbd07004791054c9105ee18e4226affb26eea723e6820d1b96224e4480fe1123850b6cac6d43444a9d0b046a188fb0f8837e6d2aa6f41f12009a3d1f6aac1b46ea46648158558f96b1ff6096075ac5d25e6dca00606000400007d0082bebc04a96d552a');
INSERT INTO runs OVERRIDING SYSTEM VALUE VALUES (1, 'e3259334-f5af-81eb-a1a5-53cd2a308b0b', 2, 'Old', 2, NULL, 0, 1, 2900, NULL, 2900, 'imported', 1100000000000, '[]', 1, NULL, 0, NULL, 0, 'stored', NULL);
INSERT INTO runs OVERRIDING SYSTEM VALUE VALUES (5, '56822d83-01fc-4a9d-bacf-989267056154', 4, 'Ãù "%''', 2, 1, 0, 1, 2984, 2984, 2984, 'command', 1798578014006, '[]', 1, NULL, 0, NULL, 0, 'stored', NULL);
INSERT INTO runs OVERRIDING SYSTEM VALUE VALUES (6, 'ec95a5fa-353d-4bf8-b37f-7a4334b4d12f', 1, 'Ann', 2, 1, 0, 1, 3112, 3112, 3112, 'command', 1798578015842, '[]', 1, NULL, 0, NULL, 0, 'none', NULL);
INSERT INTO runs OVERRIDING SYSTEM VALUE VALUES (7, 'b2a5ab78-d32e-4bf5-a289-4671f230bcf2', 3, 'Bob', 2, 1, 0, 1, 3112, 3112, 3112, 'command', 1798578015842, '[]', 1, NULL, 0, NULL, 0, 'stored', NULL);
INSERT INTO runs OVERRIDING SYSTEM VALUE VALUES (8, 'd706f3ba-3cd4-4735-8ea6-8dd46e10ca91', 1, 'Ann', 3, 2, 0, 1, 2984, 2984, 2984, 'command', 1798578017304, '[]', 1, NULL, 0, NULL, 1, 'stored', NULL);
INSERT INTO runs OVERRIDING SYSTEM VALUE VALUES (9, 'de6b5885-5fdc-40ba-b5c1-c6c59f6f8991', 1, 'Ann', 3, 2, 0, 1, 3448, 3448, 3448, 'command', 1798578017484, '[]', 1, NULL, 0, NULL, 0, 'stored', NULL);
INSERT INTO runs OVERRIDING SYSTEM VALUE VALUES (2, 'c57b6c8c-c906-4f7f-97d5-55973d0f8b9d', 1, 'Ann', 2, 1, 0, 1, 2984, 2984, 2984, 'command', 1798578013624, '[]', 1, NULL, 0, NULL, 0, 'stored', '{"verdict":"verified"}');
INSERT INTO runs OVERRIDING SYSTEM VALUE VALUES (3, '2c735605-da66-40ca-9548-2b70cdcaf39e', 3, 'Bob', 2, 1, 0, 1, 3248, 3248, 3248, 'command', 1798578013779, '[]', 1, NULL, 0, 'server', 0, 'stored', '{"verdict":"mismatch","command":7,"distance":0.5,"reason":"the path differs"}');
INSERT INTO runs OVERRIDING SYSTEM VALUE VALUES (4, '2167cb33-0d06-419f-8d67-98c09197fd6b', 3, 'Bob', 2, 1, 0, 1, 3848, 3848, 3848, 'command', 1798578013908, '[]', 1, NULL, 0, NULL, 0, 'stored', '{"verdict":"unverifiable","reason":"the map is not in the verifier''s folder"}');
INSERT INTO verifications VALUES (5, NULL, 0, 0);
INSERT INTO verifications VALUES (7, NULL, 0, 0);
INSERT INTO verifications VALUES (8, NULL, 0, 0);
INSERT INTO versions OVERRIDING SYSTEM VALUE VALUES (1, 2, '211638b0339b623323eba9607bac857d', '{"version":1,"bsp":"5a948258d8c249fb415a8621939e1270","entities":"fbdb11025e8130ed07278e4700dca362","msets":"af1349b9f5f9a1a6a0404dea36dcc949","physics":"af1349b9f5f9a1a6a0404dea36dcc949"}', 1798578022143);
INSERT INTO versions OVERRIDING SYSTEM VALUE VALUES (2, 3, '211638b0339b623323eba9607bac857d', '{"version":1,"bsp":"5a948258d8c249fb415a8621939e1270","entities":"fbdb11025e8130ed07278e4700dca362","msets":"af1349b9f5f9a1a6a0404dea36dcc949","physics":"af1349b9f5f9a1a6a0404dea36dcc949"}', 1798578023107);
SELECT pg_catalog.setval('clients_id_seq', 3, true);
SELECT pg_catalog.setval('events_id_seq', 2, true);
SELECT pg_catalog.setval('maps_id_seq', 3, true);
SELECT pg_catalog.setval('moderation_log_id_seq', 2, true);
SELECT pg_catalog.setval('players_id_seq', 4, true);
SELECT pg_catalog.setval('runs_id_seq', 9, true);
SELECT pg_catalog.setval('versions_id_seq', 2, true);
ALTER TABLE ONLY accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (player);
ALTER TABLE ONLY bests
    ADD CONSTRAINT bests_pkey PRIMARY KEY (player, map, board);
ALTER TABLE ONLY clients
    ADD CONSTRAINT clients_name_key UNIQUE (name);
ALTER TABLE ONLY clients
    ADD CONSTRAINT clients_pkey PRIMARY KEY (id);
ALTER TABLE ONLY clients
    ADD CONSTRAINT clients_token_hash_key UNIQUE (token_hash);
ALTER TABLE ONLY counters
    ADD CONSTRAINT counters_pkey PRIMARY KEY (name);
ALTER TABLE ONLY events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY filtered_words
    ADD CONSTRAINT filtered_words_pkey PRIMARY KEY (word);
ALTER TABLE ONLY flags
    ADD CONSTRAINT flags_pkey PRIMARY KEY (run, kind);
ALTER TABLE ONLY logins
    ADD CONSTRAINT logins_pkey PRIMARY KEY (token_hash);
ALTER TABLE ONLY maps
    ADD CONSTRAINT maps_key_key UNIQUE (key);
ALTER TABLE ONLY maps
    ADD CONSTRAINT maps_pkey PRIMARY KEY (id);
ALTER TABLE ONLY migrations
    ADD CONSTRAINT migrations_number_key UNIQUE (number);
ALTER TABLE ONLY moderation_log
    ADD CONSTRAINT moderation_log_pkey PRIMARY KEY (id);
ALTER TABLE ONLY overrides
    ADD CONSTRAINT overrides_pkey PRIMARY KEY (map, kind);
ALTER TABLE ONLY players
    ADD CONSTRAINT players_key_key UNIQUE (key);
ALTER TABLE ONLY players
    ADD CONSTRAINT players_pkey PRIMARY KEY (id);
ALTER TABLE ONLY replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (run);
ALTER TABLE ONLY runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY runs
    ADD CONSTRAINT runs_uuid_key UNIQUE (uuid);
ALTER TABLE ONLY verifications
    ADD CONSTRAINT verifications_pkey PRIMARY KEY (run);
ALTER TABLE ONLY versions
    ADD CONSTRAINT versions_map_digest_key UNIQUE (map, digest);
ALTER TABLE ONLY versions
    ADD CONSTRAINT versions_pkey PRIMARY KEY (id);
CREATE INDEX bests_by_rank ON bests USING btree (map, board, time_ms, date, run, player);
CREATE INDEX logins_by_player ON logins USING btree (player, server);
CREATE INDEX overrides_by_hash ON overrides USING btree (hash);
CREATE INDEX players_banned ON players USING btree (id) WHERE (banned IS NOT NULL);
CREATE INDEX players_by_likeness ON players USING btree (likeness);
CREATE INDEX players_by_maps ON players USING btree (maps DESC, points DESC, key) WHERE (maps > 0);
CREATE INDEX players_by_points ON players USING btree (points DESC, maps DESC, key) WHERE (points > 0);
CREATE INDEX players_by_score ON players USING btree (score DESC, points DESC, key) WHERE (score > 0);
CREATE INDEX runs_by_command_clock ON runs USING btree (map, board, time_ms, date, id, player) WHERE ((clock <> 'imported'::text) AND (unranked IS NULL) AND (held = 0) AND (removed_by IS NULL));
CREATE INDEX runs_by_date ON runs USING btree (map, board, date, time_ms);
CREATE INDEX runs_by_player ON runs USING btree (player, map);
CREATE INDEX runs_held ON runs USING btree (player, server) WHERE (held = 1);
CREATE INDEX runs_records ON runs USING btree (date) WHERE (record = 1);
CREATE INDEX runs_wanting_replay ON runs USING btree (server) WHERE (replay = 'wanted'::text);
ALTER TABLE ONLY accounts
    ADD CONSTRAINT accounts_player_fkey FOREIGN KEY (player) REFERENCES players(id);
ALTER TABLE ONLY bests
    ADD CONSTRAINT bests_map_fkey FOREIGN KEY (map) REFERENCES maps(id);
ALTER TABLE ONLY bests
    ADD CONSTRAINT bests_player_fkey FOREIGN KEY (player) REFERENCES players(id);
ALTER TABLE ONLY bests
    ADD CONSTRAINT bests_run_fkey FOREIGN KEY (run) REFERENCES runs(id);
ALTER TABLE ONLY flags
    ADD CONSTRAINT flags_run_fkey FOREIGN KEY (run) REFERENCES runs(id);
ALTER TABLE ONLY logins
    ADD CONSTRAINT logins_player_fkey FOREIGN KEY (player) REFERENCES accounts(player) ON DELETE CASCADE;
ALTER TABLE ONLY overrides
    ADD CONSTRAINT overrides_map_fkey FOREIGN KEY (map) REFERENCES maps(id);
ALTER TABLE ONLY players
    ADD CONSTRAINT players_merged_into_fkey FOREIGN KEY (merged_into) REFERENCES players(id);
ALTER TABLE ONLY replays
    ADD CONSTRAINT replays_run_fkey FOREIGN KEY (run) REFERENCES runs(id);
ALTER TABLE ONLY runs
    ADD CONSTRAINT runs_map_fkey FOREIGN KEY (map) REFERENCES maps(id);
ALTER TABLE ONLY runs
    ADD CONSTRAINT runs_player_fkey FOREIGN KEY (player) REFERENCES players(id);
ALTER TABLE ONLY runs
    ADD CONSTRAINT runs_server_fkey FOREIGN KEY (server) REFERENCES clients(id);
ALTER TABLE ONLY runs
    ADD CONSTRAINT runs_version_fkey FOREIGN KEY (version) REFERENCES versions(id);
ALTER TABLE ONLY verifications
    ADD CONSTRAINT verifications_run_fkey FOREIGN KEY (run) REFERENCES runs(id);
ALTER TABLE ONLY verifications
    ADD CONSTRAINT verifications_verifier_fkey FOREIGN KEY (verifier) REFERENCES clients(id);
ALTER TABLE ONLY versions
    ADD CONSTRAINT versions_map_fkey FOREIGN KEY (map) REFERENCES maps(id);
