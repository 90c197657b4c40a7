PRAGMA application_id = 1752720240;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE calls (
    number INTEGER PRIMARY KEY, solution TEXT NOT NULL, repeat INTEGER NOT NULL, worker INTEGER NOT NULL,
    objective REAL, numbers TEXT NOT NULL, error TEXT
);
INSERT INTO "calls" VALUES(1,'{"a": 0.6797505103513438, "c": "x"}',0,0,6.79750510351343817383e-01,'[0.6797505103513438]',NULL);
INSERT INTO "calls" VALUES(2,'{"a": 0.7300579835626592, "c": "y"}',0,0,NULL,'[NaN]','RuntimeError: diverged');
INSERT INTO "calls" VALUES(3,'{"a": 0.639172242618396, "c": "y"}',0,0,0.639172242618396,'[0.639172242618396]',NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('space','"Space(a=Real(low=0, high=1, log=False), c=Choice(''x'', ''y''))"');
INSERT INTO "settings" VALUES('seed','1');
INSERT INTO "settings" VALUES('budget','{"max_evaluations": 3}');
INSERT INTO "settings" VALUES('sense','"minimize"');
INSERT INTO "settings" VALUES('violation','[]');
INSERT INTO "settings" VALUES('noisy','false');
INSERT INTO "settings" VALUES('args','"f1ab6b1fa3e07be0"');
INSERT INTO "settings" VALUES('start','false');
INSERT INTO "settings" VALUES('workers','1');
INSERT INTO "settings" VALUES('batch_size','2');
INSERT INTO "settings" VALUES('search','"auto"');
INSERT INTO "settings" VALUES('options','{}');
INSERT INTO "settings" VALUES('code','"b28180ffb0184e77"');
COMMIT;
