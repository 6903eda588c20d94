<script setup lang="ts">
// A short list of markers for missing values, typed with semicolons between them.
import { ref, useId, watch } from 'vue'
import { readOptionsSchema } from '#core/table/read-options'
import LabelledField from '../ui/LabelledField.vue'

defineProps<{ label: string; example: string }>()
const model = defineModel<string[] | undefined>({ required: true })

const text = ref('')
const refusal = ref<string | null>(null)
const refusalId = useId()
function showMarkers(markers: string[] | undefined): void {
  text.value = markers?.join('; ') ?? ''
  refusal.value = null
}
watch(model, showMarkers, { immediate: true })

function commit(): void {
  const markers = text.value
    .split(';')
    .map((marker) => marker.trim())
    .filter((marker) => marker !== '')
  const { error } = readOptionsSchema.safeParse({ gaps: markers })
  refusal.value = error?.issues[0].message ?? null
  if (!refusal.value) model.value = markers.length > 0 ? markers : undefined
}
</script>

<template>
  <LabelledField :label="label">
    <input
      v-model="text"
      class="input"
      :placeholder="`such as ${example}`"
      :aria-invalid="refusal !== null"
      :aria-describedby="refusal ? refusalId : undefined"
      @change="commit"
    />
  </LabelledField>
  <p v-if="refusal" :id="refusalId" class="small bad" role="alert">{{ refusal }}</p>
</template>
