import { z } from 'zod'
import type { Opening } from '#core/view/opening'
import { type Picture, pictureRequestSchema } from '#core/view/picture'
import { id, takes } from './endpoint'

export const viewsContract = {
  /** Chooses the view and the axes that the model's picture starts with. */
  'view.opening': takes(z.object({ modelId: id })).returns<Opening>(),
  /** Returns the finished picture. If drawing is slow, a coarse preview is sent first as an update. */
  'view.picture': takes(pictureRequestSchema.extend({ modelId: id })).returns<Picture, Picture>()
}
