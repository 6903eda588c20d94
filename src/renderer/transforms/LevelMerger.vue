<script setup lang="ts">
// Edits which levels of a category are merged into one.
import { ref } from 'vue'
import LevelPicker from '../ui/LevelPicker.vue'
import { useDataset } from '../state/dataset'

defineProps<{ column: string }>()
const groups = defineModel<string[][]>({ required: true })
const dataset = useDataset()
const ticked = ref<string[]>([])

/** Merges the ticked levels into one group, together with any existing groups that contain one of them. */
function merge(): void {
  const hasTickedLevel = (group: string[]): boolean => group.some((level) => ticked.value.includes(level))
  const merged = new Set([...groups.value.filter(hasTickedLevel).flat(), ...ticked.value])
  groups.value = [...groups.value.filter((group) => !hasTickedLevel(group)), [...merged]]
  ticked.value = []
}
</script>

<template>
  <div v-for="(group, index) in groups" :key="index" class="row small">
    <span class="grow breaks">{{ group.join(' or ') }}</span>
    <button
      class="link"
      :aria-label="`Separate ${group.join(', ')}`"
      @click="groups = groups.toSpliced(index, 1)"
    >
      Separate
    </button>
  </div>
  <LevelPicker v-model="ticked" :version-id="dataset.versionId" :column />
  <div>
    <button class="button small" :disabled="ticked.length < 2" @click="merge">Merge the ticked levels</button>
  </div>
</template>
