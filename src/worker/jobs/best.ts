import { modelFacts } from '#core/pipeline/facts'
import type { BestSearch } from '#core/search/best/find-best'
import { type FitSettings, settingsKey } from '#core/settings/settings'
import { unreported, unstoppable } from '#core/work'
import { findBestModel } from '#operations/best-model'
import { completeSettings } from '#operations/complete-settings'
import { trainModel } from '#operations/train'
import { nameModel } from '#presentation/model'
import type { Jobs } from '../job-types'

const MILLISECONDS_BETWEEN_PREVIEWS = 2500
const MAX_PREVIEW_ROWS = 4000

/**
 * Returns the settings for a preview of the best model so far. It uses a sample and no calibration, so that it barely
 * slows the search.
 */
function previewSettings({ settings, trainingRows }: BestSearch): FitSettings {
  const sampleRows = trainingRows > MAX_PREVIEW_ROWS ? MAX_PREVIEW_ROWS : settings.sampleRows
  return { ...settings, probability: false, interval: null, total: 'free', basis: null, sampleRows }
}

export const bestJobs = {
  'best.search': async ({ versionId, name, choices, effort }, context) => {
    const { engine, work } = context
    const data = { name, table: await context.table(versionId) }
    const { settings } = await completeSettings(data.table, choices, work)
    const asDraft = { versionId, saved: false }

    let lastPreview = { key: '', time: -Infinity }
    async function onUpdate(search: BestSearch): Promise<void> {
      const key = settingsKey(search.settings, ['tuned'])
      const isTooSoon = Date.now() - lastPreview.time < MILLISECONDS_BETWEEN_PREVIEWS
      if (key === lastPreview.key || isTooSoon || work.stopping) {
        context.update({ search, model: null })
        return
      }
      const model = await trainModel(data, previewSettings(search), {
        engine,
        work: unstoppable(unreported(work))
      })
      context.update({ search, model: await context.storeModel({ model }, asDraft) })
      lastPreview = { key, time: Date.now() }
    }

    const { search, model } = await findBestModel(
      data,
      settings,
      { choices, effort },
      { engine, work, onUpdate }
    )
    const winner = { model, name: nameModel(modelFacts(model), true) }
    return { search, model: await context.storeModel(winner, asDraft) }
  }
} satisfies Jobs
