import { type Db, Prisma } from './postgres.js';

/** Reads a query's rows a chunk at a time, through a cursor. `db` must be a transaction. */
export async function* scan<Row>(db: Db, query: Prisma.Sql, chunkRows: number): AsyncIterable<Row[]> {
  const fetch = Prisma.raw(`FETCH ${chunkRows} FROM scan`);
  await db.$executeRaw`DECLARE scan NO SCROLL CURSOR FOR ${query}`;
  for (let rows: Row[]; (rows = await db.$queryRaw<Row[]>(fetch)).length > 0;) yield rows;
  await db.$executeRaw`CLOSE scan`;
}
