CREATE TABLE `work_batches` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project_id` integer NOT NULL,
	`batch_id` integer NOT NULL,
	`name` text NOT NULL,
	`name_key` text NOT NULL,
	`priority` integer DEFAULT 0 NOT NULL,
	`labels_per_pair` integer,
	`coverage` real DEFAULT 1 NOT NULL,
	`everyone` integer DEFAULT false NOT NULL,
	`held` integer DEFAULT false NOT NULL,
	`open_limit` integer,
	`due` text,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `work_batches_name` ON `work_batches` (`project_id`,`name_key`);--> statement-breakpoint
DROP INDEX `pairs_queue`;--> statement-breakpoint
ALTER TABLE `pairs` ADD `work_batch_id` integer;--> statement-breakpoint
ALTER TABLE `pairs` ADD `priority` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `pairs` ADD `batch_labels` integer;--> statement-breakpoint
ALTER TABLE `pairs` ADD `for_everyone` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `pairs` ADD `single` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `pairs` ADD `on_hold` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `pairs` ADD `task` text;--> statement-breakpoint
UPDATE pairs SET task = prompts.task FROM prompts WHERE prompts.id = pairs.prompt_id AND prompts.task IS NOT NULL;--> statement-breakpoint
CREATE INDEX `pairs_batch` ON `pairs` (`work_batch_id`,`id`) WHERE work_batch_id is not null;--> statement-breakpoint
CREATE INDEX `pairs_task_queue` ON `pairs` (`project_id`,`task`,`priority`,`queue_position`) WHERE queue_position is not null and task is not null;--> statement-breakpoint
CREATE INDEX `pairs_queue` ON `pairs` (`project_id`,`priority`,`queue_position`) WHERE queue_position is not null;--> statement-breakpoint
DROP INDEX `tallies_stage`;--> statement-breakpoint
ALTER TABLE `tallies` ADD `work_batch_id` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE UNIQUE INDEX `tallies_stage` ON `tallies` (`project_id`,`work_batch_id`,`stage`);--> statement-breakpoint
ALTER TABLE `projects` ADD `priorities` text DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE `members` ADD `tasks` text;--> statement-breakpoint
ALTER TABLE `members` ADD `task_results` text DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE `members` ADD `ticket_cursors` text DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE `members` ADD `later_priority` integer DEFAULT 0 NOT NULL;