// Jobs for the Fit tab: profiling the table, summarising the target, and fitting a model.
import type { ModelSummary } from '#contract/models'
import { profileTable } from '#core/defaults/profile'
import { refusalFrom } from '#core/errors'
import { SLOW_SECONDS, type SlowFit } from '#core/pipeline/slow-fit'
import { agreeIn, type FitSettings, pickSettings, settingsKey } from '#core/settings/settings'
import { hasClasses, needsTarget } from '#core/tasks/by-task'
import { countByClass } from '#core/tasks/target'
import { readTarget } from '#core/tasks/tasks'
import { adaptChoices } from '#operations/suited-choices'
import { decisionNames, trainModel, withDecision } from '#operations/train'
import { describeSlowFit } from '#presentation/fit-notes'
import type { Jobs } from '../job-types'

/** Refuses only if the fit itself is slow. Slow folds are deferred later, once there is a model. */
function refuseSlowFit(slowFit: SlowFit): void {
  if (slowFit.seconds >= SLOW_SECONDS) throw refusalFrom(describeSlowFit(slowFit))
}

/** Tells whether only the threshold, goal or stakes changed, so that the SVM can be reused. */
function differsOnlyInDecision({ settings, hasProbabilities }: ModelSummary, wanted: FitSettings): boolean {
  // An outlier model chooses its flagged rows during the fit, so it always needs a new fit.
  if (!needsTarget(settings)) return false
  if (agreeIn(decisionNames, settings, wanted)) return false
  // When the threshold is reset, a new fit must choose it. The exception is the hinge loss without probabilities, where
  // the default threshold is always 0.
  const resetsThreshold = settings.threshold !== null && wanted.threshold === null
  if (resetsThreshold && (settings.loss !== 'hinge' || hasProbabilities)) return false
  // A new threshold applies to the outputs that the model actually has. So compare with `hasProbabilities`, and not
  // with the `probability` setting, which the fit may have been unable to meet.
  const keepsThreshold = settings.threshold === wanted.threshold
  const asFitted = keepsThreshold ? settings : { ...settings, probability: hasProbabilities }
  return settingsKey(asFitted, decisionNames) === settingsKey(wanted, decisionNames)
}

export const fitJobs = {
  'fit.start': async ({ versionId, name, earlier }, context) => {
    const table = await context.table(versionId)
    context.engine.warmUp()
    const choices = adaptChoices(table, name, earlier)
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
    if (earlier?.versionId === versionId && !continuing && differsOnlyInDecision(earlier, settings)) {
      const decision = pickSettings(settings, decisionNames)
      const model = await withDecision(table, await context.model(earlier.id), decision, context.work)
      // A draft keeps its name, such as "best model", if only its decision changes. A saved name is not reused.
      const document = earlier.saved ? { model } : { model, name: earlier.name }
      return context.storeModel(document, { versionId, warmStarted: earlier.warmStarted, saved: false })
    }
    const model = await trainModel(
      { name, table },
      settings,
      { engine: context.engine, work: context.work },
      {
        startFrom: startFrom === null ? undefined : await context.model(startFrom),
        onObjectives: context.update,
        onSlowFit: allowSlowFit ? undefined : refuseSlowFit
      }
    )
    const warmStarted = startFrom !== null && !continuing
    return context.storeModel({ model }, { versionId, warmStarted, saved: false })
  }
} satisfies Jobs
