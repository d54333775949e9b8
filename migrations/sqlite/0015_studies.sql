CREATE TABLE `studies` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project_id` integer NOT NULL,
	`name` text NOT NULL,
	`name_key` text NOT NULL,
	`work_batch_id` integer,
	`kind` text NOT NULL,
	`margin` real NOT NULL,
	`max_labels` integer,
	`differing` real NOT NULL,
	`state` text NOT NULL,
	`created_at` integer NOT NULL,
	`ended_at` integer,
	`compared` text NOT NULL,
	`draw` text NOT NULL,
	`decision` text,
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `studies_name` ON `studies` (`project_id`,`name_key`);--> statement-breakpoint
ALTER TABLE `work_batches` ADD `study` text;--> statement-breakpoint
ALTER TABLE `pairs` ADD `study_place` integer;--> statement-breakpoint
ALTER TABLE `pairs` ADD `spare` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `pairs` ADD `former_batch_id` integer;