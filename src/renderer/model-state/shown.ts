import type { Picture, PicturePoints } from '#core/view/picture'

export const shownLabels = {
  training: 'Training rows',
  heldOut: 'Held-out rows',
  onlyErrors: 'Only the errors',
  crosses: 'Crosses on errors',
  rings: 'Rings on support vectors'
}

/** Which rows and marks a picture shows. */
export type Shown = Record<keyof typeof shownLabels, boolean>

export const everything: Shown = {
  training: true,
  heldOut: true,
  onlyErrors: false,
  crosses: true,
  rings: true
}

export function shownPoints(
  points: PicturePoints,
  shown: Shown
): Omit<PicturePoints, 'ringed' | 'crossed'> & Partial<PicturePoints> {
  const { opacity, hollow, crossed, ringed } = points
  return {
    ...points,
    opacity: opacity.map((own, at) =>
      !(hollow[at] ? shown.heldOut : shown.training) ? 0 : shown.onlyErrors ? crossed[at] : own
    ),
    ringed: shown.rings ? ringed : undefined,
    crossed: shown.crosses ? crossed : undefined
  }
}

export function shownCaption({ caption, points }: Picture, { training, heldOut, onlyErrors }: Shown): string {
  const hidden = [
    !training && 'training rows',
    !heldOut && points.hollow.includes(1) && 'held-out rows',
    onlyErrors && 'all but the errors'
  ].filter(Boolean)
  return hidden.length > 0 ? `${caption} Hidden: ${hidden.join(', ')}.` : caption
}
