import { computed, type Ref, shallowRef } from 'vue'
import type { EndpointName, Input, Output } from '#contract/index'
import { type Request, useQuery } from '../bridge/use-request'

export interface Answer<Name extends EndpointName> {
  asked: Input<Name>
  value: Output<Name>
}

/** A query whose result comes with its own input, so that an old result is never shown under a new title. */
export function useAnswer<Name extends EndpointName>(
  name: Name,
  input: () => Input<Name> | undefined
): { request: Request<Name>; answer: Readonly<Ref<Answer<Name> | null>> } {
  const latest = shallowRef<Answer<Name> | null>(null)
  const request = useQuery(name, input, { onResult: (value, asked) => (latest.value = { asked, value }) })
  return { request, answer: computed(() => (request.value === null ? null : latest.value)) }
}
