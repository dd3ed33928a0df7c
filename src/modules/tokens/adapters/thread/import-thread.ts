// The thread that runs one uploaded import.
import { parentPort, workerData } from 'node:worker_threads';
import { AppError } from '../../../../kernel/errors.js';
import { PostgresPools } from '../../../../platform/postgres/pools.js';
import { createImporter } from '../../importer.module.js';
import { markDone, readImportFile, writeImportFile } from '../postgres/import-files.js';
import type { ThreadMessage, ThreadTask } from './protocol.js';

const { databaseUrl, run } = workerData as ThreadTask;
const send = (message: ThreadMessage): void => parentPort?.postMessage(message);
const pools = new PostgresPools(databaseUrl);
try {
  await createImporter(pools).import({
    ...run,
    file: readImportFile(pools.quick, run.id, 'upload'),
    onProgress: (progress) => send({ progress }),
    saveReport: async (duplicatesCsv, summary, transaction) => {
      await markDone(transaction, run, summary);
      await writeImportFile(transaction, run.id, 'duplicates', duplicatesCsv);
    },
  });
} catch (error) {
  if (!(error instanceof AppError)) throw error;
  send({ refusal: [error.kind, error.code, error.message] });
} finally {
  await pools.close();
}
