import { fileSource } from '#files/read/bytes/source'
import { inspectLibrary } from '#library/open'
import type { Jobs } from '../job-types'
import { importDataset, rereadDataset } from '../store-dataset'

export const libraryJobs = {
  'dataset.import': async ({ file, name, options }, context) => {
    const chosen = await context.file(file)
    return importDataset(context, name, fileSource(chosen.path, chosen.name), options)
  },
  'dataset.reread': ({ datasetId, options }, context) => rereadDataset(context, datasetId, options),
  'internal.checkLibrary': ({ path }: { path: string }) => inspectLibrary(path, true)
} satisfies Jobs
