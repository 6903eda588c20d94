import { curvesOf } from '#core/evaluate/curves'
import type { TestSet } from '#core/evaluate/evaluation'
import { type Effect, featureEffects } from '#core/explain/effects'
import { heldOutFits } from '#core/explain/held-out-fits'
import { type Importance, permutationImportance } from '#core/explain/importance'
import { unusualRows } from '#core/explain/unusual'
import type { FitPlan } from '#core/pipeline/fit'
import { columnNamed } from '#core/table/table'
import { textFeatures } from '#core/settings/text-defaults'
import { findsOutliers, isRegression } from '#core/tasks/by-task'
import { chooseOpening } from '#core/view/opening'
import { pictureRequestSchema, type ViewKind } from '#core/view/picture'
import { scoredSample } from '#core/view/scored-sample'
import { stage, type Work } from '#core/work'
import type { Segments } from '#core/yardsticks/by-segment'
import { type Evidence, leadingScores } from '#files/export/report/content'
import { reportHtml } from '#files/export/report/report'
import type { ModelDocument } from '#files/model-file/model-file'
import { drawPicture } from '#presentation/pictures/draw-picture'
import type { Evaluator } from '../evaluate'
import { measureSegments } from '../segments'
import { measureWorth } from '../worth'
import { measureYardsticks } from '../yardsticks'
import { trainCommand } from './command'

const MOST_UNUSUAL = 25
const MOST_EFFECTS = 10
/** So many of the main drivers are searched for a segment that is served worse. Each adds its own small chance of a false alarm. */
const MOST_SEGMENTED = 3

/** `names` are the features, the most relevant first. Null for a model that was tested on no rows. */
async function unseenImportance(
  document: ModelDocument,
  plan: FitPlan,
  names: string[],
  work: Work
): Promise<Importance | null> {
  const { model } = document
  const metric = leadingScores(document)?.scores.goal
  if (!metric || findsOutliers(model.fittedTarget)) return null
  const fits = await heldOutFits(plan, model, stage(work, 0, 0.4))
  if (fits.length === 0) return null
  const options = { metric, names, seed: model.settings.seed, everyFeature: false }
  return permutationImportance(plan.table, plan.target, fits, options, stage(work, 0.4, 1))
}

async function weakSegments(
  evaluator: Evaluator,
  testSet: TestSet,
  effects: Effect[],
  work: Work
): Promise<Segments | null> {
  for (const name of new Set(effects.slice(0, MOST_SEGMENTED).map(({ feature }) => feature.name))) {
    const found = await measureSegments(evaluator, columnNamed(evaluator.table, name), testSet, work)
    if (found?.segments.some(({ worseThan }) => worseThan !== null)) return found
  }
  return null
}

async function gatherEvidence(document: ModelDocument, evaluator: Evaluator, work: Work): Promise<Evidence> {
  const { model } = document
  const { table, tested, plan } = evaluator
  const drawing = stage(work, 0, 0.4, 'Drawing the charts')
  const sample = await scoredSample({ model, table }, drawing)
  const { view, x, y, through, features } = await chooseOpening(sample, drawing)
  const views = new Set<ViewKind>(isRegression(model.fittedTarget) ? [view, 'predicted'] : [view])
  const pictures = []
  for (const kind of views)
    pictures.push(
      await drawPicture(sample, pictureRequestSchema.parse({ view: kind, x, y, slice: { through } }), drawing)
    )

  const leading = leadingScores(document)
  // Of many classes no single one is the positive, so their curves would say little.
  const unseen = leading && leading.scores.classes.length <= 2 ? await tested(leading.source) : null
  const importance = await unseenImportance(
    document,
    plan,
    [...new Set([...textFeatures(model.settings), ...features])],
    stage(work, 0.4, 0.85, 'Measuring the columns’ importance')
  )
  const unusual = findsOutliers(model.fittedTarget)
    ? await unusualRows(model, table, work, MOST_UNUSUAL)
    : undefined
  const names = (importance?.features.map(({ name }) => name) ?? features).slice(0, MOST_EFFECTS)
  const effects = unusual
    ? []
    : await featureEffects(
        { model, table, target: plan.target },
        { names, tested: unseen },
        stage(work, 0.85, 1)
      )
  const segments = leading && (await weakSegments(evaluator, leading.source, effects, stage(work, 1, 1)))
  return { pictures, curves: unseen && curvesOf(unseen, null), importance, effects, segments, unusual }
}

/** Without its training data, a model's report has what its file holds, but no drivers and no charts of rows. */
export async function composeReport(
  document: ModelDocument,
  data: Evaluator | null,
  work: Work,
  warmStarted = false
): Promise<string> {
  const evidence = data && (await gatherEvidence(document, data, stage(work, 0, 0.7)))
  const yardsticks = document.yardsticks ?? (data && (await measureYardsticks(data, stage(work, 0.7, 1))))
  const worth = document.worth ?? (data && (await measureWorth(data, stage(work, 1, 1))))
  // Swedish dates are ISO dates, in the local time zone.
  return reportHtml({
    ...document,
    yardsticks: yardsticks ?? undefined,
    worth: worth ?? undefined,
    evidence,
    command: trainCommand(document, warmStarted),
    date: new Date().toLocaleDateString('sv')
  })
}
