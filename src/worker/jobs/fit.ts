import { MarginError } from '#core/errors'
import { fitModel } from '#core/pipeline/fit'
import { slowFitWarning } from '#core/pipeline/slow-fit'
import { exclusionOf } from '#core/settings/defaults'
import { countByClass, readTarget } from '#core/tasks/target'
import { startingSettings } from '#operations/complete-settings'
import type { Jobs } from '../job-types'
import { storeDraft } from '../store-draft'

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
    const classes =
      target.task === 'classify'
        ? countByClass(target, target.rows).map((rows, label) => ({ name: target.classes[label], rows }))
        : []
    return { task: target.task, classes, rows: target.rows.length }
  },

  'fit.run': async ({ versionId, name, settings, startFrom, patient, continuing }, context) => {
    const table = await context.table(versionId)
    const model = await fitModel({ name, table }, settings, context.engine, context.work, {
      now: () => performance.now(),
      startFrom: startFrom === null ? undefined : await context.model(startFrom),
      onObjectives: context.update,
      beforeSolving: (problem) => {
        const slow = patient ? null : slowFitWarning(problem, settings)
        if (slow) throw new MarginError(slow.code, slow.message, { remedies: slow.remedies })
      }
    })
    return storeDraft(context, versionId, model, startFrom !== null && !continuing)
  }
} satisfies Jobs
