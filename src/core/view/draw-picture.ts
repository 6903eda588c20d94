import { MarginError } from '../errors'
import type { Work } from '../work'
import { featuresView } from './features-view'
import { marginView } from './margin-view'
import { predictedView, residualsView } from './miss-views'
import type { Picture, PictureRequest } from './picture'
import { planeShapes } from './plane-shapes'
import { principalView } from './principal-view'
import { type Subject, withRows } from './subject'

/** One view of a fitted model. A slow one gives `onDraft` a coarser picture first. */
export async function drawPicture(
  sample: Subject,
  request: PictureRequest,
  work: Work,
  onDraft?: (picture: Picture) => void
): Promise<Picture> {
  const subject = await withRows(sample, request.alsoRows, work)
  const { view } = request
  const { model } = subject
  if (view === 'features' || view === 'principal') {
    const { picture, frame } =
      view === 'features' ? featuresView(subject, request) : await principalView(subject, request, work)
    return {
      ...picture,
      shapes: await planeShapes(model, frame, work, onDraft && ((shapes) => onDraft({ ...picture, shapes })))
    }
  }
  const { fittedTarget } = model
  if (fittedTarget.task === 'classify' && view === 'margin') return marginView(subject, request)
  if (fittedTarget.task === 'regress' && view !== 'margin')
    return (view === 'predicted' ? predictedView : residualsView)(subject, fittedTarget, request)
  throw new MarginError(
    'bad-view',
    `A model of ${fittedTarget.task === 'classify' ? 'classes' : 'numbers'} has no such view. Choose another.`,
    { usage: true }
  )
}
