// Computes the charts and measurements for a model's report. files/export/report renders them as HTML.
import { curvesOf } from '#core/evaluate/curves'
import { noEvaluations, type TestSet } from '#core/evaluate/evaluation'
import { type Effect, measureEffects } from '#core/explain/effects'
import { heldOutFits } from '#core/explain/held-out-fits'
import { type Importance, permutationImportance } from '#core/explain/importance'
import { unusualRows } from '#core/explain/unusual'
import type { FitPlan } from '#core/pipeline/fit'
import { columnNamed } from '#core/table/table'
import { textFeatures } from '#core/settings/text-defaults'
import { findsOutliers, isRegression, needsTarget } from '#core/tasks/by-task'
import { chooseOpening } from '#core/view/opening'
import { type Picture, pictureRequestSchema, type ViewKind } from '#core/view/picture'
import { type ModelWithTable, scoreSample } from '#core/view/scored-sample'
import { stage, type Work } from '#core/work'
import type { Segments } from '#core/yardsticks/by-segment'
import { type Evidence, leadingEvaluation } from '#files/export/report/content'
import { reportHtml } from '#files/export/report/report'
import type { ModelDocument } from '#files/model-file/document'
import { drawPicture } from '#presentation/pictures/draw-picture'
import { assessModel } from '../assess'
import type { Evaluator } from '../evaluate'
import { measureSegments } from '../segments'
import { trainCommand } from './command'

const MAX_UNUSUAL_ROWS = 25
const MAX_EFFECTS = 10
/** The number of top features that are searched for a weak segment. Each adds a small chance of a false alarm. */
const MAX_SEGMENTED_FEATURES = 3

/** Draws the view that the window would open with and, for a regression, predicted against actual values. */
async function drawPictures(
  fitted: ModelWithTable,
  work: Work
): Promise<{ pictures: Picture[]; rankedFeatures: string[] }> {
  const sample = await scoreSample(fitted, work)
  const { view, x, y, through, features } = await chooseOpening(sample, work)
  const views = new Set<ViewKind>([view])
  if (isRegression(fitted.model.fittedTarget)) views.add('predicted')
  const pictures: Picture[] = []
  for (const kind of views) {
    const request = pictureRequestSchema.parse({ view: kind, x, y, slice: { through } })
    pictures.push(await drawPicture(sample, request, work))
  }
  return { pictures, rankedFeatures: features }
}

/** `names` are the features, the most relevant first. Returns null for a model that was tested on no rows. */
async function measureImportance(
  document: ModelDocument,
  plan: FitPlan,
  names: string[],
  work: Work
): Promise<Importance | null> {
  const { model } = document
  const metric = leadingEvaluation(document)?.scores.goal
  if (!metric || !needsTarget(model.fittedTarget)) return null
  const fits = await heldOutFits(plan, model, stage(work, 0, 0.4))
  if (fits.length === 0) return null
  const options = { metric, names, seed: model.settings.seed, everyFeature: false }
  return permutationImportance({ table: plan.table, target: plan.target }, fits, options, stage(work, 0.4, 1))
}

/** Returns the segments of the most important feature that has a weak segment, or null. */
async function findWeakSegments(
  evaluator: Evaluator,
  testSet: TestSet,
  effects: Effect[],
  work: Work
): Promise<Segments | null> {
  const names = new Set(effects.slice(0, MAX_SEGMENTED_FEATURES).map(({ feature }) => feature.name))
  for (const name of names) {
    const column = columnNamed(evaluator.table, name)
    const result = await measureSegments(evaluator, { column, testSet }, work)
    if (result?.segments.some(({ worseThan }) => worseThan !== null)) return result
  }
  return null
}

async function gatherEvidence(document: ModelDocument, evaluator: Evaluator, work: Work): Promise<Evidence> {
  const { model } = document
  const { table, plan } = evaluator
  const { pictures, rankedFeatures } = await drawPictures(
    { model, table },
    stage(work, 0, 0.4, 'Drawing the charts')
  )

  const leading = leadingEvaluation(document)
  // With more than two classes there is no positive class to draw curves for.
  const hasCurves = leading !== null && leading.scores.classes.length <= 2
  const tested = hasCurves ? await evaluator.testPredictions(leading.source) : null

  const candidates = [...new Set([...textFeatures(model.settings), ...rankedFeatures])]
  const importanceWork = stage(work, 0.4, 0.85, 'Measuring the columns’ importance')
  const importance = await measureImportance(document, plan, candidates, importanceWork)

  const unusual = findsOutliers(model.fittedTarget)
    ? await unusualRows(model, table, work, MAX_UNUSUAL_ROWS)
    : undefined

  let effects: Effect[] = []
  if (needsTarget(model.fittedTarget)) {
    const byImportance = importance?.features.map(({ name }) => name) ?? rankedFeatures
    const names = byImportance.slice(0, MAX_EFFECTS)
    effects = await measureEffects(
      { model, table, target: plan.target },
      { names, tested },
      stage(work, 0.85, 1)
    )
  }
  const segments = leading && (await findWeakSegments(evaluator, leading.source, effects, stage(work, 1, 1)))
  return { pictures, curves: tested && curvesOf(tested, null), importance, effects, segments, unusual }
}

/** Adds the yardsticks and the expected gain if the document lacks them. Missing evaluations are not computed. */
async function withFullAssessment(
  document: ModelDocument,
  evaluator: Evaluator,
  work: Work
): Promise<ModelDocument> {
  const known = { ...document, scores: document.scores ?? noEvaluations }
  // The worth is estimated from the folds, so the report leaves it out while they are deferred.
  const request = { known, yardsticks: true, worth: !evaluator.foldsAreDeferred() }
  const { yardsticks, worth } = await assessModel(evaluator, request, work)
  return { ...document, yardsticks, worth }
}

/**
 * Returns a model's report as HTML. `evaluator` is null if the training data is not available. The report then has no
 * feature importance, effects or charts of rows.
 */
export async function composeReport(
  document: ModelDocument,
  evaluator: Evaluator | null,
  work: Work,
  warmStarted = false
): Promise<string> {
  const evidence = evaluator && (await gatherEvidence(document, evaluator, stage(work, 0, 0.7)))
  const assessed = evaluator ? await withFullAssessment(document, evaluator, stage(work, 0.7, 1)) : document
  // Swedish dates are ISO dates, in the local time zone.
  const date = new Date().toLocaleDateString('sv')
  return reportHtml({ ...assessed, evidence, command: trainCommand(document, warmStarted), date })
}
