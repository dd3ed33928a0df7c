// Migrates a scratch database and prints the SQL that the Prisma schema still needs, which is also how to draft a
// migration. Prisma's CLI would download an engine for this, so its WebAssembly build is driven directly.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory, ColumnTypeEnum } from '@prisma/driver-adapter-utils';
import type { SchemaEngine } from '@prisma/schema-engine-wasm';
import type pg from 'pg';
import { migrate } from '../src/platform/postgres/migrate.js';
import { PostgresPools } from '../src/platform/postgres/pools.js';
import { TestPostgres } from '../test/support/test-postgres.js';

interface EngineBindings {
  SchemaEngine: typeof SchemaEngine;
  __wbg_set_wasm(exports: unknown): void;
}

declare const WebAssembly: {
  instantiate(
    bytes: Buffer,
    imports: object,
  ): Promise<{ instance: { exports: { __wbindgen_start(): void } } }>;
};

const BINDINGS = '@prisma/schema-engine-wasm/schema_engine_bg';
const CATALOG_CHAR_TYPE = 18;
const TEXT_TYPE = 25;

async function loadEngine(): Promise<typeof SchemaEngine> {
  const bindings = (await import(BINDINGS)) as EngineBindings;
  const bytes = readFileSync(
    join(dirname(createRequire(import.meta.url).resolve(BINDINGS)), 'schema_engine_bg.wasm'),
  );
  const { instance } = await WebAssembly.instantiate(bytes, { './schema_engine_bg.js': bindings });
  bindings.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
  return bindings.SchemaEngine;
}

/** The adapter refuses the catalog's "char" type, so such columns pass through it as text and are relabelled. */
function catalogAdapter(pool: pg.Pool): PrismaPg {
  const charColumns = new WeakMap<object, number[]>();
  const query = pool.query.bind(pool) as (config: pg.QueryConfig) => Promise<pg.QueryResult>;
  Object.assign(pool, {
    query: async (config: pg.QueryConfig) => {
      const result = await query(config);
      const chars = result.fields.filter((field) => field.dataTypeID === CATALOG_CHAR_TYPE);
      charColumns.set(
        result.rows,
        chars.map((field) => result.fields.indexOf(field)),
      );
      for (const field of chars) field.dataTypeID = TEXT_TYPE;
      return result;
    },
  });
  const factory = new PrismaPg(pool);
  const connect = factory.connect.bind(factory);
  factory.connect = async () => {
    const adapter = await connect();
    const queryRaw = adapter.queryRaw.bind(adapter);
    adapter.queryRaw = async (sql) => {
      const result = await queryRaw(sql);
      for (const column of charColumns.get(result.rows) ?? [])
        result.columnTypes[column] = ColumnTypeEnum.Character;
      return result;
    };
    return adapter;
  };
  return factory;
}

async function missingSql(pool: pg.Pool): Promise<string | undefined> {
  const files = readdirSync('prisma', { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.prisma'))
    .map((path) => ({ path, content: readFileSync(join('prisma', path), 'utf8') }));
  const datamodels = files.map(({ path, content }): [string, string] => [path, content]);
  const adapter = bindMigrationAwareSqlAdapterFactory(catalogAdapter(pool));
  const engine = await (await loadEngine()).new({ datamodels }, () => undefined, adapter);
  const { exitCode, stdout } = await engine.diff({
    from: { tag: 'schemaDatasource', files, configDir: '.' },
    to: { tag: 'schemaDatamodel', files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 0 ? undefined : (stdout ?? '');
}

const postgres = await TestPostgres.start();
const pools = new PostgresPools(postgres.url);
try {
  await migrate(pools);
  const sql = await missingSql(pools.patient);
  if (sql !== undefined) {
    console.error('The migrations do not produce the Prisma schema. They still need:');
    console.log(sql);
    process.exitCode = 1;
  }
} finally {
  await pools.close();
  await postgres.close();
}
