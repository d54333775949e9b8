CREATE TABLE `crowd_links` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project_id` integer NOT NULL,
	`hash` text NOT NULL,
	`name` text NOT NULL,
	`name_key` text NOT NULL,
	`platform` text NOT NULL,
	`uses` integer NOT NULL,
	`used` integer DEFAULT 0 NOT NULL,
	`open` integer DEFAULT true NOT NULL,
	`tasks` text,
	`consent` text NOT NULL,
	`cap` integer NOT NULL,
	`endings` text NOT NULL,
	`made_by` integer,
	`made_with_token` integer,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `crowd_links_hash_unique` ON `crowd_links` (`hash`);--> statement-breakpoint
CREATE UNIQUE INDEX `crowd_links_name` ON `crowd_links` (`project_id`,`name_key`);--> statement-breakpoint
CREATE TABLE `crowd_places` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project_id` integer NOT NULL,
	`link_id` integer NOT NULL,
	`member_id` integer NOT NULL,
	`browser` text,
	`study` text,
	`submission` text,
	`consented_at` integer NOT NULL,
	`outcome` text,
	`answers` integer,
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`link_id`) REFERENCES `crowd_links`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`member_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `crowd_places_member` ON `crowd_places` (`member_id`,`link_id`);--> statement-breakpoint
CREATE INDEX `crowd_places_link` ON `crowd_places` (`link_id`);--> statement-breakpoint
CREATE INDEX `crowd_places_browser` ON `crowd_places` (`project_id`,`browser`);--> statement-breakpoint
ALTER TABLE `users` ADD `worker` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `invites` ADD `tasks` text;--> statement-breakpoint
ALTER TABLE `invites` ADD `uses` integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE `invites` ADD `used` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `members` ADD `quota` text;