import { usage } from '#core/errors'
import { byTask } from '#core/tasks/by-task'
import type { Picture, PictureRequest, Shapes } from '#core/view/picture'
import { planeShapes } from '#core/view/plane-shapes'
import { type ScoredSample, addRowsToSample } from '#core/view/scored-sample'
import type { Work } from '#core/work'
import { featuresView } from './features-view'
import { outlierScoreView, marginView } from './margin-view'
import { principalView } from './principal-view'
import { predictedView, residualsView } from './residual-views'
import { timeView } from './time-view'

/** Draws a view that shows each row's exact score or prediction. Returns null if the model's task has no such view. */
function exactView(sample: ScoredSample, request: PictureRequest): Picture | null {
  const { view } = request
  return byTask(sample.model.fittedTarget, {
    classify: () => (view === 'margin' ? marginView(sample, request) : null),
    outliers: () => (view === 'margin' ? outlierScoreView(sample, request) : null),
    regress(target) {
      if (view === 'time') return timeView(sample, target, request)
      if (view === 'predicted') return predictedView(sample, target, request)
      return view === 'residuals' ? residualsView(sample, target, request) : null
    }
  })
}

/** Draws one view of a fitted model. If drawing is slow, `onDraft` first receives a coarse preview. */
export async function drawPicture(
  baseSample: ScoredSample,
  request: PictureRequest,
  work: Work,
  onDraft?: (picture: Picture) => void
): Promise<Picture> {
  const sample = await addRowsToSample(baseSample, request.alsoRows, work)
  const { view } = request
  if (view === 'features' || view === 'principal') {
    const { picture, frame } =
      view === 'features' ? featuresView(sample, request) : await principalView(sample, request, work)
    const onDraftShapes = onDraft && ((shapes: Shapes) => onDraft({ ...picture, shapes }))
    return { ...picture, shapes: await planeShapes(sample.model, frame, work, onDraftShapes) }
  }
  const picture = exactView(sample, request)
  if (!picture) throw usage('This kind of model has no such view. Choose another.', 'bad-view')
  return picture
}
