import { tune } from '#core/search/tune'
import type { Jobs } from '../job-types'

export const tuningJobs = {
  'tune.search': async ({ versionId, settings, options }, context) =>
    tune(await context.table(versionId), settings, options, context.engine, context.work, context.update)
} satisfies Jobs
