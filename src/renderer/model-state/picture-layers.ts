import type { Picture, PicturePoints } from '#core/view/picture'

export const layerLabels = {
  training: 'Training rows',
  heldOut: 'Held-out rows',
  onlyErrors: 'Only the errors',
  crosses: 'Crosses on errors',
  rings: 'Rings on support vectors'
}

/** Which kinds of row, and which symbols (crosses and rings), are visible in a picture. */
export type PictureLayers = Record<keyof typeof layerLabels, boolean>

export const defaultLayers: PictureLayers = {
  training: true,
  heldOut: true,
  onlyErrors: false,
  crosses: true,
  rings: true
}

/** Makes hidden points transparent, and omits the crosses or rings if they are switched off. */
export function visiblePoints(
  points: PicturePoints,
  layers: PictureLayers
): Omit<PicturePoints, 'ringed' | 'crossed'> & Partial<PicturePoints> {
  // A held-out row is drawn hollow, an error is crossed, and a support vector is ringed.
  const { opacity, hollow, crossed, ringed } = points
  return {
    ...points,
    opacity: opacity.map((usualOpacity, at) => {
      const isSwitchedOn = hollow[at] ? layers.heldOut : layers.training
      if (!isSwitchedOn) return 0
      return layers.onlyErrors ? crossed[at] : usualOpacity
    }),
    ringed: layers.rings ? ringed : undefined,
    crossed: layers.crosses ? crossed : undefined
  }
}

/** The picture's caption, followed by a list of the rows that are switched off. */
export function captionWithHiddenLayers({ caption, points }: Picture, layers: PictureLayers): string {
  const hidden: string[] = []
  if (!layers.training) hidden.push('training rows')
  if (!layers.heldOut && points.hollow.includes(1)) hidden.push('held-out rows')
  if (layers.onlyErrors) hidden.push('all but the errors')
  return hidden.length > 0 ? `${caption} Hidden: ${hidden.join(', ')}.` : caption
}
