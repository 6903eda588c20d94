<script setup lang="ts">
import { computed, ref } from 'vue'
import { onCommand } from '../bridge/client'
import ExportModelMenu from '../export/ExportModelMenu.vue'
import { useLibrary } from '../state/library'
import { toast } from '../state/toasts'
import { useFit } from './state/use-fit'

const library = useLibrary()
const fit = useFit()
const saving = ref(false)
const savable = computed(() => !!fit.model && !fit.model.saved && !saving.value && !fit.request.slow)

async function save(): Promise<void> {
  if (!fit.model || !savable.value) return
  saving.value = true
  try {
    const saved = await fit.save()
    if (saved) toast(`Saved as “${saved.name}”. Rename it in Compare.`)
  } finally {
    saving.value = false
  }
}

onCommand('save-model', save)
</script>

<template>
  <template v-if="library.tab === 'fit'">
    <span v-if="fit.model?.saved" class="small muted truncate">Saved as “{{ fit.model.name }}”</span>
    <ExportModelMenu v-if="fit.model" :model="fit.model" />
    <button class="button primary" :disabled="!savable" @click="save">Save model</button>
  </template>
</template>
