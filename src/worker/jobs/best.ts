import type { BestSearch } from '#core/search/best/find-best'
import { settingsKey } from '#core/settings/settings'
import { unreported, unstoppable } from '#core/work'
import { findBestModel } from '#operations/best-model'
import { completeSettings } from '#operations/complete-settings'
import { trainModel } from '#operations/train'
import type { Jobs } from '../job-types'

const MILLISECONDS_BETWEEN_MODELS = 2500
/** The best so far is shown on a sample, so that showing it hardly slows the search. */
const MOST_ROWS_SHOWN = 4000

export const bestJobs = {
  'best.search': async ({ versionId, name, choices, effort }, context) => {
    const { engine, work } = context
    const data = { name, table: await context.table(versionId) }
    const { settings } = await completeSettings(data.table, choices, work)
    let shown = { key: '', at: -Infinity }
    async function show(search: BestSearch): Promise<void> {
      const key = settingsKey(search.settings, ['tuned'])
      if (key === shown.key || Date.now() - shown.at < MILLISECONDS_BETWEEN_MODELS || work.stopping)
        return context.update({ search, model: null })
      const sampleRows = search.trainingRows > MOST_ROWS_SHOWN ? MOST_ROWS_SHOWN : settings.sampleRows
      const quick = {
        ...search.settings,
        probability: false,
        interval: null,
        total: 'free' as const,
        basis: null,
        sampleRows
      }
      const model = await trainModel(data, quick, engine, unstoppable(unreported(work)))
      context.update({ search, model: await context.storeModel({ model }, { versionId, saved: false }) })
      shown = { key, at: Date.now() }
    }
    const { search, model } = await findBestModel(
      data,
      settings,
      { given: choices, effort },
      engine,
      work,
      show
    )
    return { search, model: await context.storeModel({ model }, { versionId, saved: false }) }
  }
} satisfies Jobs
