import { shallowRef, type ShallowRef } from 'vue'
import type { Input } from '#contract/index'
import type { Picture } from '#core/view/picture'
import { pace } from '../bridge/pace'
import { type RequestStatus, useHidden, useRequest } from '../bridge/use-request'

export type PictureInput = Input<'view.picture'>

export interface Drawn {
  picture: Picture
  input: PictureInput
}

const GRACE_MILLISECONDS = 200

/** Follows `wanted`, coarse drafts included. While that is undefined, or the tab is hidden, the last picture stays. */
export function usePicture(wanted: () => PictureInput | undefined): {
  request: RequestStatus
  drawn: ShallowRef<Drawn | null>
} {
  const drawn = shallowRef<Drawn | null>(null)
  const hidden = useHidden()
  let asked: PictureInput | undefined

  const show = (picture: Picture): void => {
    if (asked) drawn.value = { picture, input: asked }
  }
  const request = useRequest('view.picture', { onUpdate: show, onResult: show })

  function unasked(): PictureInput | undefined {
    const input = hidden.value ? undefined : wanted()
    return JSON.stringify(input) === JSON.stringify(asked) ? undefined : input
  }
  pace(request, GRACE_MILLISECONDS, unasked, (input) => request.run((asked = input)))
  return { request, drawn }
}
