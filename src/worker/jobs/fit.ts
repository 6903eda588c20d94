import type { ModelSummary } from '#contract/models'
import { profileTable } from '#core/defaults/profile'
import { refusalFrom } from '#core/errors'
import { SLOW_SECONDS, type SlowFit } from '#core/pipeline/slow-fit'
import { agreeIn, type FitSettings, pickSettings, settingsKey } from '#core/settings/settings'
import { findsOutliers, hasClasses } from '#core/tasks/by-task'
import { countByClass } from '#core/tasks/target'
import { readTarget } from '#core/tasks/tasks'
import { suitedChoices } from '#operations/suited-choices'
import { decisionNames, trainModel, withDecision } from '#operations/train'
import { describeSlowFit } from '#presentation/fit-notes'
import type { Jobs } from '../job-types'

/** Slow folds ask for themselves, once there is a model. */
function refuseSlowFit(slow: SlowFit): void {
  if (slow.seconds >= SLOW_SECONDS) throw refusalFrom(describeSlowFit(slow))
}

/** True if only the threshold, goal or stakes changed, so that the SVM can be reused. */
function differsInDecision({ settings, hasProbabilities }: ModelSummary, wanted: FitSettings): boolean {
  const fitted =
    settings.threshold === wanted.threshold ? settings : { ...settings, probability: hasProbabilities }
  // A threshold that is left open again is for the fit to choose, except in the textbook SVM, where it is 0.
  const reopensThreshold = settings.threshold !== null && wanted.threshold === null
  if (reopensThreshold && (settings.loss !== 'hinge' || hasProbabilities)) return false
  return (
    // Which rows are flagged is part of such a fit.
    !findsOutliers(settings) &&
    !agreeIn(decisionNames, settings, wanted) &&
    settingsKey(fitted, decisionNames) === settingsKey(wanted, decisionNames)
  )
}

export const fitJobs = {
  'fit.start': async ({ versionId, name, earlier }, context) => {
    const table = await context.table(versionId)
    context.engine.warmUp()
    const choices = suitedChoices(table, name, earlier)
    return { choices, profile: await profileTable(table, choices, context.work) }
  },

  'fit.profile': async ({ versionId, choices }, context) =>
    profileTable(await context.table(versionId), choices, context.work),

  'fit.target': async ({ versionId, ...choice }, context) => {
    const table = await context.table(versionId)
    const target = readTarget(table, choice)
    const classes = hasClasses(target)
      ? countByClass(target, target.rows).map((rows, label) => ({ name: target.classes[label], rows }))
      : []
    return { task: target.task, classes, rows: target.rows.length }
  },

  'fit.run': async ({ versionId, name, settings, startFrom, allowSlowFit, continuing }, context) => {
    const table = await context.table(versionId)
    const earlier = startFrom === null ? null : context.library.models.get(startFrom)
    if (earlier?.versionId === versionId && !continuing && differsInDecision(earlier, settings)) {
      const model = await withDecision(
        table,
        await context.model(earlier.id),
        pickSettings(settings, decisionNames),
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
