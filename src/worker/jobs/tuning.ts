import { tune } from '#core/search/tune'
import type { Jobs } from '../job-types'

export const tuningJobs = {
  'tune.search': async ({ versionId, settings, options }, context) => {
    const { engine, work, update } = context
    return tune(await context.table(versionId), settings, options, { engine, work, onUpdate: update })
  }
} satisfies Jobs
