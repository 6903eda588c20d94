import { z } from 'zod'
import type { Opening } from '#core/view/opening'
import { type Picture, pictureRequestSchema } from '#core/view/picture'
import { id, takes } from './endpoint'

export const viewsContract = {
  'view.opening': takes(z.object({ modelId: id })).returns<Opening>(),
  /** A slow picture sends a coarser one first. */
  'view.picture': takes(pictureRequestSchema.extend({ modelId: id })).returns<Picture, Picture>()
}
