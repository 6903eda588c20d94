import { shallowRef, type ShallowRef } from 'vue'
import type { Input } from '#contract/index'
import type { Picture } from '#core/view/picture'
import { paceRequests } from '../bridge/pace'
import { type RequestStatus, useHidden, useRequest } from '../bridge/use-request'

export type PictureInput = Input<'view.picture'>

export interface DrawnPicture {
  picture: Picture
  input: PictureInput
}

/** A running request is given this long to finish before a newer request replaces it. */
const GRACE_MILLISECONDS = 200

/**
 * Requests a picture whenever the result of `wanted` changes, and also shows coarse drafts. The last picture stays
 * while `wanted` returns undefined or the tab is hidden.
 */
export function usePicture(wanted: () => PictureInput | undefined): {
  request: RequestStatus
  drawn: ShallowRef<DrawnPicture | null>
} {
  const drawn = shallowRef<DrawnPicture | null>(null)
  const hidden = useHidden()
  let lastInput: PictureInput | undefined

  const show = (picture: Picture): void => {
    if (lastInput) drawn.value = { picture, input: lastInput }
  }
  const request = useRequest('view.picture', { onUpdate: show, onResult: show })

  /** Returns the input to request next, or undefined if it has been requested already. */
  function pendingInput(): PictureInput | undefined {
    const input = hidden.value ? undefined : wanted()
    return JSON.stringify(input) === JSON.stringify(lastInput) ? undefined : input
  }
  paceRequests(request, GRACE_MILLISECONDS, pendingInput, (input) => {
    lastInput = input
    return request.run(input)
  })
  return { request, drawn }
}
