import type { ModelSummary } from '#contract/models'
import { refusalFrom } from '#core/errors'
import type { SlowFit } from '#core/pipeline/slow-fit'
import { exclusionOf } from '#core/settings/defaults'
import { type FitSettings, settingsKey } from '#core/settings/settings'
import { hasClasses } from '#core/tasks/by-task'
import { countByClass } from '#core/tasks/target'
import { readTarget } from '#core/tasks/tasks'
import { startingSettings } from '#operations/complete-settings'
import { trainModel, withOwnThreshold } from '#operations/train'
import { describeSlowFit } from '#presentation/fit-notes'
import type { Jobs } from '../job-types'

function refuseSlowFit(slow: SlowFit): never {
  throw refusalFrom(describeSlowFit(slow))
}

/** And in nothing else, so that no fit is needed. */
function differsInThreshold({ settings, hasProbabilities }: ModelSummary, wanted: FitSettings): boolean {
  const asFitted = { ...settings, probability: hasProbabilities, threshold: wanted.threshold }
  return settings.threshold !== wanted.threshold && settingsKey(asFitted) === settingsKey(wanted)
}

export const fitJobs = {
  'fit.start': async ({ versionId, name, remembered }, context) => {
    const table = await context.table(versionId)
    context.engine.warmUp()
    const columns = table.columns.map((column) => ({
      name: column.name,
      type: column.type,
      exclusion: exclusionOf(table, column)
    }))
    return { columns, settings: startingSettings(table, name, remembered) }
  },

  'fit.target': async ({ versionId, ...choice }, context) => {
    const target = readTarget(await context.table(versionId), choice)
    const classes = hasClasses(target)
      ? countByClass(target, target.rows).map((rows, label) => ({ name: target.classes[label], rows }))
      : []
    return { task: target.task, classes, rows: target.rows.length }
  },

  'fit.run': async ({ versionId, name, settings, startFrom, allowSlowFit, continuing }, context) => {
    const table = await context.table(versionId)
    const earlier = startFrom === null ? null : context.library.models.get(startFrom)
    if (earlier?.versionId === versionId && !continuing && differsInThreshold(earlier, settings)) {
      const model = await withOwnThreshold(
        table,
        await context.model(earlier.id),
        settings.threshold,
        context.work
      )
      return context.storeModel({ model }, { versionId, warmStarted: earlier.warmStarted, saved: false })
    }
    const model = await trainModel({ name, table }, settings, context.engine, context.work, {
      startFrom: startFrom === null ? undefined : await context.model(startFrom),
      onObjectives: context.update,
      onSlowFit: allowSlowFit ? undefined : refuseSlowFit
    })
    const warmStarted = startFrom !== null && !continuing
    return context.storeModel({ model }, { versionId, warmStarted, saved: false })
  }
} satisfies Jobs
