# Translated by a model.

mod-name = Bäckerei
mod-description = Baut eine Bäckerei in die Stadt des Kuriers. Sie zahlt das Doppelte für heile Eier, und in der Werkstatt kostet alles ein Fünftel weniger.
stop = Bäckerei, aber sachte
broken-eggs = Zu schnell! Die Eier sind kaputt
