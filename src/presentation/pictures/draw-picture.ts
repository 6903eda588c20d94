import { usage } from '#core/errors'
import { byTask } from '#core/tasks/by-task'
import type { Picture, PictureRequest } from '#core/view/picture'
import { planeShapes } from '#core/view/plane-shapes'
import { type ScoredSample, withRows } from '#core/view/scored-sample'
import type { Work } from '#core/work'
import { featuresView } from './features-view'
import { frontierView, marginView } from './margin-view'
import { principalView } from './principal-view'
import { predictedView, residualsView } from './residual-views'

/** One view of a fitted model. A slow one gives `onDraft` a coarser picture first. */
export async function drawPicture(
  drawn: ScoredSample,
  request: PictureRequest,
  work: Work,
  onDraft?: (picture: Picture) => void
): Promise<Picture> {
  const sample = await withRows(drawn, request.alsoRows, work)
  const { view } = request
  const { model } = sample
  if (view === 'features' || view === 'principal') {
    const { picture, frame } =
      view === 'features' ? featuresView(sample, request) : await principalView(sample, request, work)
    return {
      ...picture,
      shapes: await planeShapes(model, frame, work, onDraft && ((shapes) => onDraft({ ...picture, shapes })))
    }
  }
  const picture = byTask(model.fittedTarget, {
    classify: () => view === 'margin' && marginView(sample, request),
    outliers: () => view === 'margin' && frontierView(sample, request),
    regress: (target) =>
      view !== 'margin' && (view === 'predicted' ? predictedView : residualsView)(sample, target, request)
  })
  if (picture) return picture
  throw usage('This kind of model has no such view. Choose another.', 'bad-view')
}
