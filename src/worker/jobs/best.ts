import type { BestSearch } from '#core/search/best/find-best'
import { type FitSettings, settingsKey } from '#core/settings/settings'
import { unreported, unstoppable } from '#core/work'
import { findBestModel } from '#operations/best-model'
import { trainModel } from '#operations/train'
import type { Jobs } from '../job-types'

const MILLISECONDS_BETWEEN_MODELS = 2500
/** The best so far is shown on a sample, so that showing it hardly slows the search. */
const MOST_ROWS_SHOWN = 4000

/** A column keeps its transforms if one is of a kind that only a user chooses. The search chooses the others afresh. */
function usersTransforms({ transforms, target }: FitSettings): FitSettings['transforms'] {
  const own = transforms.filter(
    ({ column, kind }) => column !== target && ['log', 'merge', 'order'].includes(kind)
  )
  const kept = new Set(own.map(({ column }) => column))
  return transforms.filter(({ column }) => kept.has(column))
}

export const bestJobs = {
  'best.search': async ({ versionId, name, settings, effort }, context) => {
    const { engine, work } = context
    const data = { name, table: await context.table(versionId) }
    let shown = { key: '', at: -Infinity }
    async function show(search: BestSearch): Promise<void> {
      const key = settingsKey(search.settings, ['tuned'])
      if (key === shown.key || Date.now() - shown.at < MILLISECONDS_BETWEEN_MODELS || work.stopping)
        return context.update({ search, model: null })
      const sampleRows = search.trainingRows > MOST_ROWS_SHOWN ? MOST_ROWS_SHOWN : settings.sampleRows
      const quick = { ...search.settings, probability: false, interval: null, basis: null, sampleRows }
      const model = await trainModel(data, quick, engine, unstoppable(unreported(work)))
      context.update({ search, model: await context.storeModel({ model }, { versionId, saved: false }) })
      shown = { key, at: Date.now() }
    }
    const given = { ...settings, transforms: usersTransforms(settings) }
    const fixed = Array.isArray(settings.classWeights) ? (['classWeights'] as const) : []
    const { search, model } = await findBestModel(
      data,
      given,
      { fixed: [...fixed], effort },
      engine,
      work,
      show
    )
    return { search, model: await context.storeModel({ model }, { versionId, saved: false }) }
  }
} satisfies Jobs
